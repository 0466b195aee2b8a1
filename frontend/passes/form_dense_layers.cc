#include "frontend/passes/form_dense_layers.h"

#include <type_traits>

#include "frontend/passes/constants.h"
#include "frontend/passes/pattern.h"
#include "ops/contrib/block_quantized_shapes.h"
#include "ops/contrib/mat_mul_nbits_op.h"
#include "ops/fused/linear_op.h"
#include "ops/linalg/gemm_op.h"
#include "ops/linalg/mat_mul_op.h"
#include "ops/math/mul_op.h"
#include "ops/quant/channel_last_conv_integer_op.h"
#include "ops/quant/channel_last_scaled_conv_op.h"
#include "ops/quant/mat_mul_integer_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/tensor/cast_op.h"

namespace tenon::passes {
namespace {

using ops::ChannelLastScaledConvOp;
using ops::LinearOp;

bool IsFloatMatrix(const Fact& w) {
  return IsFloat(w.type.element) && w.type.element != ElementType::kFloat64 &&
         w.rank() == 2;
}

Rule MatMul() {
  const Pattern x = Any(), w = AnyConstant();
  return {Is<ops::MatMulOp>(x, w), [=](const Match& match, Rewriter& rewriter) {
            if (!IsFloatMatrix(match.fact(w))) return kNoValue;
            return rewriter.Emit(
                LinearOp{}, InputIds<LinearOp>{.x = match[x], .w = match[w]});
          }};
}

Rule Gemm() {
  const Pattern x = Any(), w = AnyConstant();
  const Pattern gemm = Is<ops::GemmOp>(x, w);
  return {
      gemm, [=](const Match& match, Rewriter& rewriter) {
        const ops::GemmOp& op = match.op<ops::GemmOp>(gemm);
        const ValueId c = match.inputs<ops::GemmOp>(gemm).c;
        const Fact& y = match.fact(gemm);
        const bool has_bias = c != kNoValue;
        if (!IsFloatMatrix(match.fact(w)) || !y.shape || !match.fact(x).shape ||
            op.trans_a || op.alpha != 1 ||
            (has_bias && (op.beta != 1 || !IsPerChannel(rewriter.fact(c), y))))
          return kNoValue;
        return rewriter.Emit(
            LinearOp{.transposed = op.trans_b},
            InputIds<LinearOp>{
                .x = match[x],
                .w = match[w],
                .b = has_bias ? AsVector(rewriter, c) : kNoValue});
      }};
}

// The same memory as rows of 32-bit words, of which a block has a whole number.
Tensor AsWords(const Tensor& codes, int64_t rows) {
  Tensor words = Tensor::Borrow(ElementType::kUint32,
                                {rows, codes.size() / rows / 4}, nullptr);
  words.Bind(codes.raw(), codes.owner());
  return words;
}

Rule MatMulNBits(const ir::Target& target) {
  const Pattern gemm =
      Is<ops::MatMulNBitsOp>(Any(), AnyConstant(), AnyConstant());
  return {gemm, [=, &target](const Match& match, Rewriter& rewriter) {
            const auto& op = match.op<ops::MatMulNBitsOp>(gemm);
            const auto in = match.inputs<ops::MatMulNBitsOp>(gemm);
            const Fact& zeros = rewriter.fact(in.zero_points);
            const bool zeros_suit =
                in.zero_points == kNoValue ||
                (zeros.constant && (zeros.type.element == ElementType::kUint8 ||
                                    zeros.type == rewriter.fact(in.a).type));
            if (!zeros_suit || in.g_idx != kNoValue ||
                target.Kernel(LinearOp::kDef, ElementType::kUint32) == nullptr)
              return kNoValue;
            const auto by_column = [&](ValueId constant) {
              if (constant == kNoValue) return kNoValue;
              return Reshaped(
                  rewriter, constant,
                  {op.n, rewriter.fact(constant).constant->size() / op.n});
            };
            return rewriter.Emit(
                LinearOp{.transposed = true,
                         .bits = op.bits,
                         .block_size = op.block_size,
                         .depth = op.k,
                         .rounds_input =
                             op.accuracy_level == ops::kInt8AccuracyLevel},
                InputIds<LinearOp>{.x = in.a,
                                   .w = rewriter.Constant(AsWords(
                                       *rewriter.fact(in.b).constant, op.n)),
                                   .b = in.bias,
                                   .w_scale = by_column(in.scales),
                                   .w_zero_point = by_column(in.zero_points)});
          }};
}

// What a dynamic quantiser writes after a GEMM or a convolution of integers.
template <typename O>
Rule ScaledIntegers() {
  const Pattern x = Any(), w = Any(), scale = Any();
  const Pattern sums = Is<O>(x, w);
  return {
      Is<ops::CastOp>(sums) * scale,
      [=](const Match& match, Rewriter& rewriter) {
        const Fact& y = match.fact(sums);
        const auto is_at_most = [&](ValueId input, size_t rank, Dim size) {
          if (input == kNoValue) return true;
          const Fact& fact = rewriter.fact(input);
          return (fact.size() == 1 || (fact.size() == size && fact.rank() > 0 &&
                                       fact.dims().back() == size)) &&
                 fact.rank() <= rank;
        };
        constexpr bool kIsGemm = std::is_same_v<O, ops::MatMulIntegerOp>;
        // Both operators have the two zero points after the two factors.
        const auto [left, right, x_zero, w_zero] = match.inputs<O>(sums);
        if (!y.shape || (kIsGemm && match.fact(w).rank() != 2) ||
            match.fact(scale).type.element != ElementType::kFloat32 ||
            !is_at_most(match[scale], y.rank(), y.dims().back()) ||
            !is_at_most(x_zero, 1, 1) ||
            !is_at_most(w_zero, 1, y.dims().back()))
          return kNoValue;
        ValueId scales = match[scale];
        if (match.fact(scale).rank() > 1)
          scales = rewriter.Emit(ops::ReshapeOp{},
                                 {scales, rewriter.Integers({-1})});
        if constexpr (kIsGemm) {
          return rewriter.Emit(LinearOp{},
                               InputIds<LinearOp>{.x = left,
                                                  .w = right,
                                                  .x_zero_point = x_zero,
                                                  .w_scale = scales,
                                                  .w_zero_point = w_zero});
        } else {
          const O& op = match.op<O>(sums);
          return rewriter.Emit(
              ChannelLastScaledConvOp{.group = op.group, .window = op.window},
              InputIds<ChannelLastScaledConvOp>{.x = left,
                                                .w = right,
                                                .w_scale = scales,
                                                .x_zero_point = x_zero,
                                                .w_zero_point = w_zero});
        }
      }};
}

// A dynamic quantiser multiplies each layer's scales by the input's. Apart, the
// layer's are constant, and so layers of one input can be joined.
Rule InputScale(const ir::Target& target) {
  const Pattern layer = Is<LinearOp>();
  return {layer, [=, &target](const Match& match, Rewriter& rewriter) {
            auto in = match.inputs<LinearOp>(layer);
            const ir::Node* mul = match.producer(in.w_scale);
            if (target.backend != ir::kHostBackend || mul == nullptr ||
                !mul->op.Is<ops::MulOp>() || in.x_scale != kNoValue ||
                in.w2 != kNoValue || IsFloat(rewriter.fact(in.x).type.element))
              return kNoValue;
            const auto [a, b] = InputIds<ops::MulOp>::Of(mul->inputs);
            const bool is_second = rewriter.fact(b).constant.has_value();
            in.x_scale = is_second ? a : b;
            in.w_scale = is_second ? b : a;
            if (!rewriter.fact(in.w_scale).constant ||
                rewriter.fact(in.x_scale).size() != 1)
              return kNoValue;
            return rewriter.Emit(match.op<LinearOp>(layer), in);
          }};
}

}  // namespace

Status FormDenseLayers(ir::Graph& graph, const PassContext& context) {
  return ApplyRules(
      graph, context,
      {MatMul(), Gemm(), MatMulNBits(context.target),
       ScaledIntegers<ops::ChannelLastConvIntegerOp>(),
       ScaledIntegers<ops::MatMulIntegerOp>(), InputScale(context.target)});
}

}  // namespace tenon::passes
