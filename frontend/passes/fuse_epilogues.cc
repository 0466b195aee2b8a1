#include "frontend/passes/fuse_epilogues.h"

#include <algorithm>
#include <cfloat>
#include <optional>
#include <type_traits>
#include <vector>

#include "frontend/passes/byte_quantization.h"
#include "frontend/passes/constants.h"
#include "frontend/passes/pattern.h"
#include "ops/core/window/sliding_window.h"
#include "ops/fused/channel_last_conv_op.h"
#include "ops/fused/linear_op.h"
#include "ops/linalg/gemm_op.h"
#include "ops/linalg/mat_mul_op.h"
#include "ops/math/add_op.h"
#include "ops/math/clip_op.h"
#include "ops/math/gelu_op.h"
#include "ops/math/hard_swish_op.h"
#include "ops/math/leaky_relu_op.h"
#include "ops/math/mul_op.h"
#include "ops/math/relu_op.h"
#include "ops/math/swish_op.h"
#include "ops/quant/channel_last_conv_integer_op.h"
#include "ops/quant/channel_last_scaled_conv_op.h"
#include "ops/quant/integer_linear_op.h"
#include "ops/quant/mat_mul_integer_op.h"
#include "ops/quant/quantize_linear_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/tensor/cast_op.h"

namespace tenon::passes {
namespace {

using ops::ChannelLastConvOp;
using ops::ChannelLastScaledConvOp;
using ops::IntegerLinearOp;
using ops::LinearOp;

// The layers have their inputs in this order. Only those of integers go on past
// the residual.
enum Input : uint8_t {
  kX,
  kWeights,
  kBias,
  kResidual,
  kScale,
  kXZero,
  kWeightZero,
  kYScale,
  kYZero
};

// Whether a constant has one value for each channel of `y`, which are last.
bool IsPerChannel(const Fact& constant, const Fact& y) {
  return constant.constant && y.shape && constant.rank() >= 1 &&
         constant.rank() <= y.rank() &&
         constant.dims().back() == y.dims().back() &&
         y.dims().back() == constant.constant->size();
}

ValueId Reshaped(Rewriter& rewriter, ValueId constant, const Shape& shape) {
  return rewriter.Constant(rewriter.fact(constant).constant->Reshaped(shape));
}

ValueId AsVector(Rewriter& rewriter, ValueId constant) {
  return Reshaped(rewriter, constant,
                  {rewriter.fact(constant).constant->size()});
}

Rule MatMulAsLinear() {
  const Pattern x = Any();
  const Pattern w = AnyConstant();
  return {
      Is<ops::MatMulOp>(x, w), [=](const Match& match, Rewriter& rewriter) {
        if (!IsFloat(match.fact(w).type.element) || match.fact(w).rank() != 2) {
          return kNoValue;
        }
        return rewriter.Emit(LinearOp{}, {match[x], match[w]});
      }};
}

Rule GemmAsLinear() {
  const Pattern x = Any();
  const Pattern w = AnyConstant();
  const Pattern gemm = Is<ops::GemmOp>(x, w);
  return {gemm, [=](const Match& match, Rewriter& rewriter) {
            const ops::GemmOp& op = match.op<ops::GemmOp>(gemm);
            const ValueId c = match.node(gemm).input(2);
            const Fact& y = match.fact(gemm);
            const bool has_bias = c != kNoValue;
            if (!IsFloat(y.type.element) || !y.shape || !match.fact(x).shape ||
                op.trans_a || op.alpha != 1 ||
                (has_bias &&
                 (op.beta != 1 || !IsPerChannel(rewriter.fact(c), y)))) {
              return kNoValue;
            }
            return rewriter.Emit(LinearOp{.transposed = op.trans_b},
                                 {match[x], match[w],
                                  has_bias ? AsVector(rewriter, c) : kNoValue});
          }};
}

// What a dynamic quantiser writes after a product or a convolution of integers.
template <typename O>
Rule ScaledIntegers() {
  const Pattern w = Any(), scale = Any();
  const Pattern sums = Is<O>(Any(), w);
  return {Is<ops::CastOp>(sums) * scale,
          [=](const Match& match, Rewriter& rewriter) {
            const ir::Node& node = match.node(sums);
            const Fact& y = match.fact(sums);
            const auto is_at_most = [&](ValueId input, size_t rank, Dim size) {
              if (input == kNoValue) return true;
              const Fact& fact = rewriter.fact(input);
              const Dim count = fact.size();
              return (count == 1 || (count == size && fact.rank() > 0 &&
                                     fact.dims().back() == size)) &&
                     fact.rank() <= rank;
            };
            constexpr bool kIsProduct = std::is_same_v<O, ops::MatMulIntegerOp>;
            if (!y.shape || (kIsProduct && match.fact(w).rank() != 2) ||
                match.fact(scale).type.element != ElementType::kFloat32 ||
                !is_at_most(match[scale], y.rank(), y.dims().back()) ||
                !is_at_most(node.input(2), 1, 1) ||
                !is_at_most(node.input(3), 1, y.dims().back())) {
              return kNoValue;
            }
            ValueIds inputs = {node.inputs[0], node.inputs[1], kNoValue,
                               kNoValue,       match[scale],   node.input(2),
                               node.input(3)};
            if (match.fact(scale).rank() > 1)
              inputs[kScale] = rewriter.Emit(
                  ops::ReshapeOp{}, {match[scale], rewriter.Integers({-1})});
            if constexpr (kIsProduct) {
              return rewriter.Emit(IntegerLinearOp{}, inputs);
            } else {
              const O& op = match.op<O>(sums);
              return rewriter.Emit(
                  ops::SlidingWindow::Of(op).CopyTo(
                      ChannelLastScaledConvOp{.group = op.group}),
                  inputs);
            }
          }};
}

// A copy of a matched product or convolution, to be changed and emitted anew.
template <typename O>
struct Layer {
  Layer(const Match& match, const Pattern& pattern)
      : op(match.op<O>(pattern)),
        inputs(match.node(pattern).inputs),
        y(match.fact(pattern)) {
    inputs.resize(std::max<size_t>(inputs.size(), kResidual + 1), kNoValue);
  }

  bool is_activated() const {
    return op.activation != O::Activation::kNone || !IsFloat(y.type.element);
  }
  bool has(Input input) const { return inputs[input] != kNoValue; }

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
  ValueIds inputs;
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
  // Narrow weights would be rounded again.
  if (layer.is_activated() || layer.has(kResidual) ||
      IsNarrowFloat(layer.y.type.element) ||
      !(scale.rank() == 0 || IsPerChannel(scale, layer.y))) {
    return false;
  }
  // With a larger factor, terms might overflow whose sum would not.
  constexpr double kLargestFactor = 0x1p32;
  const Magnitudes factors = MagnitudesOf(*scale.constant);
  return factors.greatest <= kLargestFactor &&
         ScalesInRange(rewriter.fact(layer.inputs[kWeights]), factors) &&
         (!layer.has(kBias) ||
          ScalesInRange(rewriter.fact(layer.inputs[kBias]), factors));
}

template <typename O>
Rule Scale() {
  const Pattern source = Is<O>(Any(), AnyConstant());
  const Pattern scale = AnyConstant();
  return {source * scale, [=](const Match& match, Rewriter& rewriter) {
            Layer<O> layer(match, source);
            const Fact& factors = match.fact(scale);
            if (!CanTakeScale(layer, factors, rewriter)) return kNoValue;
            ValueId& weights = layer.inputs[kWeights];
            const Shape shape = layer.ChannelsOfWeights(
                *rewriter.fact(weights).constant, factors.constant->size());
            weights = rewriter.Emit(
                ops::MulOp{},
                {weights, Reshaped(rewriter, match[scale], shape)});
            if (layer.has(kBias)) {
              layer.inputs[kBias] = rewriter.Emit(
                  ops::MulOp{},
                  {layer.inputs[kBias], AsVector(rewriter, match[scale])});
            }
            return rewriter.Emit(layer.op, layer.inputs);
          }};
}

template <typename O>
Rule BiasOrResidual() {
  const Pattern source = Is<O>();
  const Pattern addend = Any();
  return {source + addend, [=](const Match& match, Rewriter& rewriter) {
            Layer<O> layer(match, source);
            const Fact& added = match.fact(addend);
            if (layer.is_activated() || layer.has(kResidual)) return kNoValue;
            if (IsPerChannel(added, layer.y)) {
              ValueId& bias = layer.inputs[kBias];
              const ValueId shift = AsVector(rewriter, match[addend]);
              bias = bias == kNoValue
                         ? shift
                         : rewriter.Emit(ops::AddOp{}, {bias, shift});
            } else if (added.shape && added.shape == layer.y.shape) {
              layer.inputs[kResidual] = match[addend];
            } else {
              return kNoValue;
            }
            return rewriter.Emit(layer.op, layer.inputs);
          }};
}

// Whether a bound of a Clip is absent, or a constant that an attribute can
// hold.
bool ReadBound(ValueId input, const Rewriter& rewriter,
               std::optional<float>& bound) {
  if (input == kNoValue) return true;
  const std::optional<double> number = SoleNumber(rewriter.fact(input));
  bound = number;
  return number && *bound == *number;
}

// Whether the layer can take over the node's work.
template <typename O>
bool ReadActivation(const ir::Node& node, const Rewriter& rewriter, O& op) {
  using Kind = O::Activation;
  if (node.op.Is<ops::ReluOp>()) {
    op.activation = Kind::kClamp;
    op.min = 0;
  } else if (node.op.Is<ops::ClipOp>()) {
    op.activation = Kind::kClamp;
    return ReadBound(node.input(1), rewriter, op.min) &&
           ReadBound(node.input(2), rewriter, op.max);
  } else if (const auto* gelu = node.op.As<ops::GeluOp>()) {
    op.activation = *gelu == ops::GeluOp{} ? Kind::kGelu : Kind::kGeluTanh;
  } else if (const auto* leaky = node.op.As<ops::LeakyReluOp>()) {
    op.activation = Kind::kLeakyRelu;
    op.slope = leaky->alpha;
  } else if (const auto* swish = node.op.As<ops::SwishOp>()) {
    op.activation = Kind::kSwish;
    return swish->alpha == 1;
  } else {
    op.activation = Kind::kHardSwish;
  }
  return true;
}

template <typename O>
Rule Activation() {
  const Pattern source = Is<O>();
  const Pattern activation =
      Either({Is<ops::ReluOp>(source), Is<ops::ClipOp>(source),
              Is<ops::GeluOp>(source), Is<ops::LeakyReluOp>(source),
              Is<ops::SwishOp>(source), Is<ops::HardSwishOp>(source)});
  return {activation, [=](const Match& match, Rewriter& rewriter) {
            Layer<O> layer(match, source);
            if (layer.is_activated() ||
                !ReadActivation(match.node(activation), rewriter, layer.op))
              return kNoValue;
            return rewriter.Emit(layer.op, layer.inputs);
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
            if (!y || y->zero_point == kNoValue) return kNoValue;
            layer.inputs.resize(kYZero + 1, kNoValue);
            layer.inputs[kYScale] = y->scale;
            layer.inputs[kYZero] = y->zero_point;
            return rewriter.Emit(layer.op, layer.inputs);
          }};
}

}  // namespace

Status FuseEpilogues(ir::Graph& graph, const PassContext& context) {
  return ApplyRules(
      graph, context,
      {Scale<ChannelLastConvOp>(), Scale<LinearOp>(),
       BiasOrResidual<ChannelLastConvOp>(), BiasOrResidual<LinearOp>(),
       BiasOrResidual<ChannelLastScaledConvOp>(),
       BiasOrResidual<IntegerLinearOp>(), Activation<ChannelLastConvOp>(),
       Activation<LinearOp>(), Activation<ChannelLastScaledConvOp>(),
       Activation<IntegerLinearOp>(), Quantization<ChannelLastScaledConvOp>(),
       Quantization<IntegerLinearOp>(),
       ScaledIntegers<ops::ChannelLastConvIntegerOp>(),
       ScaledIntegers<ops::MatMulIntegerOp>(), MatMulAsLinear(),
       GemmAsLinear()});
}

}  // namespace tenon::passes
