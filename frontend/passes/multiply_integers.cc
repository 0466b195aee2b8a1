#include "frontend/passes/multiply_integers.h"

#include <optional>

#include "frontend/passes/byte_quantization.h"
#include "frontend/passes/pattern.h"
#include "ops/core/window/sliding_window.h"
#include "ops/fused/channel_last_conv_op.h"
#include "ops/linalg/gemm_op.h"
#include "ops/linalg/mat_mul_op.h"
#include "ops/math/add_op.h"
#include "ops/math/mul_op.h"
#include "ops/quant/channel_last_scaled_conv_op.h"
#include "ops/quant/integer_linear_op.h"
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

  ValueIds Inputs(ValueId integers, ValueId weights, ValueId bias,
                  Rewriter& rewriter) const {
    const ValueId scale = rewriter.Emit(ops::MulOp{}, {x.scale, w.scale});
    return {integers, weights,      bias,        kNoValue,
            scale,    x.zero_point, w.zero_point};
  }

  ByteQuantization x;
  ByteQuantization w;
};

Rule Convolution() {
  const Pattern x = Any(), w = Any();
  const Pattern moved = Is<ops::MoveAxisOp>(x);
  const Pattern conv = Is<ops::ChannelLastConvOp>(moved, w);
  return {conv, [=](const Match& match, Rewriter& rewriter) {
            const auto& op = match.op<ops::ChannelLastConvOp>(conv);
            const ir::Node& node = match.node(conv);
            const auto factors = Factors::Of(match, x, w, 0, rewriter);
            if (!factors || node.input(3) != kNoValue ||
                op.activation != decltype(op.activation)::kNone)
              return kNoValue;
            const ValueId integers =
                rewriter.Emit(match.node(moved).op, {factors->x.source});
            return rewriter.Emit(
                ops::SlidingWindow::Of(op).CopyTo(
                    ops::ChannelLastScaledConvOp{.group = op.group}),
                factors->Inputs(integers, factors->w.source, node.input(2),
                                rewriter));
          }};
}

Rule MatMul() {
  const Pattern x = Any(), w = Any();
  return {Is<ops::MatMulOp>(x, w), [=](const Match& match, Rewriter& rewriter) {
            const auto factors = Factors::Of(match, x, w, 1, rewriter);
            if (!factors || match.fact(w).rank() != 2) return kNoValue;
            return rewriter.Emit(
                ops::IntegerLinearOp{},
                factors->Inputs(factors->x.source, factors->w.source, kNoValue,
                                rewriter));
          }};
}

Rule Gemm() {
  const Pattern x = Any(), w = Any();
  const Pattern gemm = Is<ops::GemmOp>(x, w);
  return {
      gemm, [=](const Match& match, Rewriter& rewriter) {
        const auto& op = match.op<ops::GemmOp>(gemm);
        const auto factors =
            Factors::Of(match, x, w, op.trans_b ? 0 : 1, rewriter);
        if (!factors || op.trans_a || op.alpha != 1 || op.beta != 1)
          return kNoValue;
        const ValueId weights =
            op.trans_b
                ? rewriter.Emit(ops::TransposeOp{{1, 0}}, {factors->w.source})
                : factors->w.source;
        const ValueId y = rewriter.Emit(
            ops::IntegerLinearOp{},
            factors->Inputs(factors->x.source, weights, kNoValue, rewriter));
        const ValueId c = match.node(gemm).input(2);
        return c == kNoValue ? y : rewriter.Emit(ops::AddOp{}, {y, c});
      }};
}

}  // namespace

Status MultiplyIntegers(ir::Graph& graph, const PassContext& context) {
  return ApplyRules(graph, context, {Convolution(), MatMul(), Gemm()});
}

}  // namespace tenon::passes
