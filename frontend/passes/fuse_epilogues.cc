#include "frontend/passes/fuse_epilogues.h"

#include <algorithm>
#include <cfloat>
#include <optional>
#include <type_traits>
#include <vector>

#include "frontend/passes/activation_of.h"
#include "frontend/passes/byte_quantization.h"
#include "frontend/passes/constants.h"
#include "frontend/passes/pattern.h"
#include "ops/fused/channel_last_conv_op.h"
#include "ops/fused/linear_op.h"
#include "ops/math/add_op.h"
#include "ops/math/mul_op.h"
#include "ops/norm/channel_last_group_norm_op.h"
#include "ops/norm/scaled_concat_op.h"
#include "ops/quant/channel_last_scaled_conv_op.h"
#include "ops/quant/quantize_linear_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/tensor/concat_op.h"

namespace tenon::passes {
namespace {

using ops::ChannelLastConvOp;
using ops::ChannelLastScaledConvOp;
using ops::LinearOp;

// A copy of a matched GEMM or convolution, to be changed and emitted anew.
template <typename O>
struct Layer {
  Layer(const Match& match, const Pattern& pattern)
      : op(match.op<O>(pattern)),
        in(match.inputs<O>(pattern)),
        y(match.fact(pattern)) {}

  // Whether its output is all that it computes, and not yet quantised.
  bool is_open() const {
    if constexpr (std::is_same_v<O, LinearOp>) {
      if (in.w2 != kNoValue) return false;
    }
    return IsFloat(y.type.element);
  }

  bool is_linear() const {
    return is_open() && op.activation == ops::ActivationAttributes();
  }

  // The shape under which a value for each channel broadcasts to the weights.
  Shape ChannelsOfWeights(const Tensor& weights, int64_t channels) const {
    Shape shape(weights.rank(), 1);
    if constexpr (std::is_same_v<O, LinearOp>) {
      shape[op.transposed ? 0 : 1] = channels;
    } else {
      shape[0] = channels;
    }
    return shape;
  }

  O op;
  InputIds<O> in;
  const Fact& y;
};

// Whether each of these constants, times any factor, is zero or keeps all the
// precision of its type.
bool ScalesInRange(const Fact& scaled, const Magnitudes& factors) {
  if (!scaled.constant) return false;
  const auto [least, greatest] = MagnitudesOf(*scaled.constant);
  const bool is_single = scaled.type.element == ElementType::kFloat32;
  return least * factors.least >= (is_single ? FLT_MIN : DBL_MIN) &&
         greatest * factors.greatest <= (is_single ? FLT_MAX : DBL_MAX);
}

template <typename O>
bool CanTakeScale(const Layer<O>& layer, const Fact& scale,
                  const Rewriter& rewriter) {
  // Narrow or quantised weights would be rounded again.
  const ElementType weights = rewriter.fact(layer.in.w).type.element;
  if (!layer.is_linear() || layer.in.residual != kNoValue ||
      !IsFloat(weights) || IsNarrowFloat(weights) ||
      !(scale.rank() == 0 || IsPerChannel(scale, layer.y))) {
    return false;
  }
  // With a larger factor, terms might overflow whose sum would not.
  constexpr double kLargestFactor = 0x1p32;
  const Magnitudes factors = MagnitudesOf(*scale.constant);
  return factors.greatest <= kLargestFactor &&
         ScalesInRange(rewriter.fact(layer.in.w), factors) &&
         (layer.in.b == kNoValue ||
          ScalesInRange(rewriter.fact(layer.in.b), factors));
}

template <typename O>
Rule Scale() {
  const Pattern source = Is<O>(Any(), AnyConstant());
  const Pattern scale = AnyConstant();
  return {source * scale, [=](const Match& match, Rewriter& rewriter) {
            Layer<O> layer(match, source);
            const Fact& factors = match.fact(scale);
            if (!CanTakeScale(layer, factors, rewriter)) return kNoValue;
            ValueId& weights = layer.in.w;
            const Shape shape = layer.ChannelsOfWeights(
                *rewriter.fact(weights).constant, factors.constant->size());
            weights = rewriter.Emit(
                ops::MulOp{},
                {weights, Reshaped(rewriter, match[scale], shape)});
            if (layer.in.b != kNoValue) {
              layer.in.b = rewriter.Emit(
                  ops::MulOp{}, {layer.in.b, AsVector(rewriter, match[scale])});
            }
            return rewriter.Emit(layer.op, layer.in);
          }};
}

template <typename O>
Rule BiasOrResidual() {
  const Pattern source = Is<O>();
  const Pattern addend = Any();
  return {source + addend, [=](const Match& match, Rewriter& rewriter) {
            Layer<O> layer(match, source);
            const Fact& added = match.fact(addend);
            if (!layer.is_linear() || layer.in.residual != kNoValue)
              return kNoValue;
            if (IsPerChannel(added, layer.y)) {
              ValueId& bias = layer.in.b;
              const ValueId shift = AsVector(rewriter, match[addend]);
              bias = bias == kNoValue
                         ? shift
                         : rewriter.Emit(ops::AddOp{}, {bias, shift});
            } else if (added.shape && added.shape == layer.y.shape) {
              layer.in.residual = match[addend];
            } else {
              return kNoValue;
            }
            return rewriter.Emit(layer.op, layer.in);
          }};
}

template <typename O>
Rule Activation(const ir::Target& target) {
  const Pattern source = Is<O>();
  const Pattern result = AnyOp(source);
  return {result, [=, &target](const Match& match, Rewriter& rewriter) {
            Layer<O> layer(match, source);
            const auto activation =
                ActivationOf(match.node(result), target, rewriter);
            if (!layer.is_linear() || !activation) return kNoValue;
            layer.op.activation = *activation;
            return rewriter.Emit(layer.op, layer.in);
          }};
}

// A flattened image is often activated only then, as in SegFormer's blocks.
Rule ActivationBehindView(const ir::Target& target) {
  const Pattern source = Is<ChannelLastConvOp>();
  const Pattern view = Is<ops::ReshapeOp>(source);
  const Pattern result = AnyOp(view);
  return {result, [=, &target](const Match& match, Rewriter& rewriter) {
            Layer<ChannelLastConvOp> layer(match, source);
            const auto activation =
                ActivationOf(match.node(result), target, rewriter);
            if (!layer.is_linear() || !activation) return kNoValue;
            layer.op.activation = *activation;
            return rewriter.Emit(match.node(view).op,
                                 {rewriter.Emit(layer.op, layer.in),
                                  match.node(view).inputs[1]});
          }};
}

// A batch norm after a Concat of channels.
Rule ScaleOfConcat() {
  const Pattern concat = Is<ops::ConcatOp>();
  const Pattern scale = AnyConstant(), shift = AnyConstant();
  return {concat * scale + shift, [=](const Match& match, Rewriter& rewriter) {
            const Fact& joined = match.fact(concat);
            const ValueIds& parts = match.node(concat).inputs;
            // A part without channels need not fit the others.
            const auto is_empty = [&](ValueId part) {
              return !Conflict(rewriter.fact(part).dims().back(), 0);
            };
            if (joined.type.element != ElementType::kFloat32 ||
                !IsPerChannel(match.fact(scale), joined) ||
                !IsPerChannel(match.fact(shift), joined) ||
                match.op<ops::ConcatOp>(concat).axis.In(joined.rank()) + 1 !=
                    joined.rank() ||
                std::ranges::any_of(parts, is_empty))
              return kNoValue;
            return rewriter.Emit(ops::ScaledConcatOp{},
                                 InputIds<ops::ScaledConcatOp>{
                                     .scale = AsVector(rewriter, match[scale]),
                                     .shift = AsVector(rewriter, match[shift]),
                                     .parts = parts});
          }};
}

template <typename O>
Rule Quantization() {
  const Pattern source = Is<O>();
  const Pattern result = Is<ops::QuantizeLinearOp>(source);
  return {result, [=](const Match& match, Rewriter& rewriter) {
            Layer<O> layer(match, source);
            const auto y =
                ByteQuantization::PerTensor(&match.node(result), rewriter);
            if (!y || y->zero_point == kNoValue || !layer.is_open() ||
                IsFloat(rewriter.fact(layer.in.x).type.element))
              return kNoValue;
            layer.in.y_scale = y->scale;
            layer.in.y_zero_point = y->zero_point;
            return rewriter.Emit(layer.op, layer.in);
          }};
}

}  // namespace

Status FuseEpilogues(ir::Graph& graph, const PassContext& context) {
  const ir::Target& target = context.target;
  return ApplyRules(
      graph, context,
      {Scale<ChannelLastConvOp>(), Scale<LinearOp>(),
       BiasOrResidual<ChannelLastConvOp>(), BiasOrResidual<LinearOp>(),
       BiasOrResidual<ChannelLastScaledConvOp>(),
       Activation<ChannelLastConvOp>(target), Activation<LinearOp>(target),
       Activation<ChannelLastScaledConvOp>(target),
       Activation<ops::ChannelLastGroupNormOp>(target),
       ActivationBehindView(target), ScaleOfConcat(),
       Activation<ops::ScaledConcatOp>(target),
       Quantization<ChannelLastScaledConvOp>(), Quantization<LinearOp>()});
}

}  // namespace tenon::passes
