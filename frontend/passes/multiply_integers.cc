#include "frontend/passes/multiply_integers.h"

#include <optional>

#include "frontend/passes/byte_quantization.h"
#include "frontend/passes/dense_layer.h"
#include "frontend/passes/pattern.h"
#include "ops/fused/channel_last_conv_op.h"
#include "ops/fused/linear_op.h"
#include "ops/linalg/gemm_op.h"
#include "ops/linalg/mat_mul_op.h"
#include "ops/math/add_op.h"
#include "ops/math/mul_op.h"
#include "ops/quant/channel_last_scaled_conv_op.h"
#include "ops/tensor/move_axis_op.h"
#include "ops/tensor/transpose_op.h"

namespace tenon::passes {
namespace {

struct Factors {
  // Nothing unless the weights' scales, if they have several, lie along
  // `output_axis`.
  static std::optional<Factors> Of(const Match& match, const Pattern& x,
                                   const Pattern& w, size_t output_axis,
                                   const Rewriter& rewriter) {
    // No sum of so many products of bytes outgrows 32 bits.
    constexpr int64_t kMostDepth = 32768;
    const auto left =
        ByteQuantization::PerTensor(match.producer(match[x]), rewriter);
    const auto right = ByteQuantization::Of(match.producer(match[w]), rewriter);
    if (!IsFloat(match.fact(x).type.element) || !left || !right ||
        right->axis.value_or(output_axis) != output_axis)
      return std::nullopt;
    const std::optional<Shape> shape = ToNumbers(match.fact(w).dims());
    if (!shape || shape->size() < 2 ||
        Product(*shape) > kMostDepth * (*shape)[output_axis])
      return std::nullopt;
    return Factors{*left, *right};
  }

  template <typename O>
  InputIds<O> Inputs(Rewriter& rewriter) const {
    InputIds<O> in = {.x = x.source, .w = w.source};
    in.x_zero_point = x.zero_point;
    in.w_scale = rewriter.Emit(ops::MulOp{}, {x.scale, w.scale});
    in.w_zero_point = w.zero_point;
    return in;
  }

  ByteQuantization x;
  ByteQuantization w;
};

Rule Convolution() {
  const Pattern x = Any(), w = Any();
  const Pattern moved = Is<ops::MoveAxisOp>(x);
  const Pattern conv = Is<ops::ChannelLastConvOp>(moved, w);
  return {
      conv, [=](const Match& match, Rewriter& rewriter) {
        const auto& op = match.op<ops::ChannelLastConvOp>(conv);
        const auto given = match.inputs<ops::ChannelLastConvOp>(conv);
        const auto factors = Factors::Of(match, x, w, 0, rewriter);
        if (!factors || given.residual != kNoValue) return kNoValue;
        auto in = factors->Inputs<ops::ChannelLastScaledConvOp>(rewriter);
        in.x = rewriter.Emit(match.node(moved).op, {in.x});
        in.b = given.b;
        return rewriter.Emit(
            ops::ChannelLastScaledConvOp{op.group, op.window, op.activation},
            in);
      }};
}

Rule MatMul() {
  const Pattern x = Any(), w = Any();
  return {Is<ops::MatMulOp>(x, w), [=](const Match& match, Rewriter& rewriter) {
            const auto factors = Factors::Of(match, x, w, 1, rewriter);
            if (!factors || match.fact(w).rank() != 2) return kNoValue;
            return rewriter.Emit(ops::LinearOp{},
                                 factors->Inputs<ops::LinearOp>(rewriter));
          }};
}

Rule Gemm(const ir::Target& target) {
  const Pattern x = Any(), w = Any();
  const Pattern gemm = Is<ops::GemmOp>(x, w);
  return {gemm, [=, &target](const Match& match, Rewriter& rewriter) {
            const auto& op = match.op<ops::GemmOp>(gemm);
            const auto factors =
                Factors::Of(match, x, w, op.trans_b ? 0 : 1, rewriter);
            if (!factors || op.trans_a || op.alpha != 1 || op.beta != 1)
              return kNoValue;
            DenseLayer layer = {{.transposed = op.trans_b},
                                factors->Inputs<ops::LinearOp>(rewriter)};
            if (!layer.Suits(target, rewriter)) {
              layer.in.w =
                  rewriter.Emit(ops::TransposeOp{{1, 0}}, {layer.in.w});
              layer.op.transposed = false;
            }
            const ValueId y = layer.Emit(rewriter)[0];
            const ValueId c = match.inputs<ops::GemmOp>(gemm).c;
            return c == kNoValue ? y : rewriter.Emit(ops::AddOp{}, {y, c});
          }};
}

}  // namespace

Status MultiplyIntegers(ir::Graph& graph, const PassContext& context) {
  return ApplyRules(graph, context,
                    {Convolution(), MatMul(), Gemm(context.target)});
}

}  // namespace tenon::passes
