#include "frontend/passes/fuse_epilogues.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <type_traits>
#include <vector>

#include "frontend/passes/constants.h"
#include "frontend/passes/pattern.h"
#include "ops/fused/channel_last_conv_op.h"
#include "ops/fused/linear_op.h"
#include "ops/linalg/gemm_op.h"
#include "ops/linalg/mat_mul_op.h"
#include "ops/math/add_op.h"
#include "ops/math/clip_op.h"
#include "ops/math/gelu_op.h"
#include "ops/math/mul_op.h"
#include "ops/math/relu_op.h"

namespace tenon::passes {
namespace {

using ops::ChannelLastConvOp;
using ops::LinearOp;

// Both operators have their inputs in this order.
enum Input : uint8_t { kX, kWeights, kBias, kResidual };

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

// A copy of a matched product or convolution, to be changed and emitted anew.
template <typename O>
struct Layer {
  Layer(const Match& match, const Pattern& pattern)
      : op(match.op<O>(pattern)),
        inputs(match.node(pattern).inputs),
        y(match.fact(pattern)) {
    inputs.resize(kResidual + 1, kNoValue);
  }

  bool is_activated() const { return op.activation != O::Activation::kNone; }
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

template <typename O>
Rule Scale() {
  const Pattern source = Is<O>(Any(), AnyConstant());
  const Pattern scale = AnyConstant();
  return {
      source * scale, [=](const Match& match, Rewriter& rewriter) {
        Layer<O> layer(match, source);
        const Fact& factors = match.fact(scale);
        // Narrow weights would be rounded again, and might overflow.
        if (layer.is_activated() || layer.has(kResidual) ||
            IsNarrowFloat(layer.y.type.element) ||
            !(factors.rank() == 0 || IsPerChannel(factors, layer.y)) ||
            !std::ranges::all_of(*Numbers(factors),
                                 [](double x) { return std::isfinite(x); })) {
          return kNoValue;
        }
        ValueId& weights = layer.inputs[kWeights];
        const Shape shape = layer.ChannelsOfWeights(
            *rewriter.fact(weights).constant, factors.constant->size());
        weights = rewriter.Emit(
            ops::MulOp{}, {weights, Reshaped(rewriter, match[scale], shape)});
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

template <typename O>
Rule Activation() {
  const Pattern source = Is<O>();
  const Pattern relu = Is<ops::ReluOp>(source);
  const Pattern clip = Is<ops::ClipOp>(source);
  const Pattern gelu = Is<ops::GeluOp>(source);
  return {Either({relu, clip, gelu}),
          [=](const Match& match, Rewriter& rewriter) {
            Layer<O> layer(match, source);
            if (layer.is_activated()) return kNoValue;
            O& op = layer.op;
            op.activation =
                match.Has(gelu) ? O::Activation::kGelu : O::Activation::kClamp;
            if (match.Has(relu)) {
              op.min = 0;
            } else if (match.Has(clip)) {
              if (!ReadBound(match.node(clip).input(1), rewriter, op.min) ||
                  !ReadBound(match.node(clip).input(2), rewriter, op.max)) {
                return kNoValue;
              }
            } else if (match.op<ops::GeluOp>(gelu) != ops::GeluOp{}) {
              return kNoValue;
            }
            return rewriter.Emit(op, layer.inputs);
          }};
}

}  // namespace

Status FuseEpilogues(ir::Graph& graph, const Context& context) {
  return ApplyRules(
      graph, context,
      {Scale<ChannelLastConvOp>(), Scale<LinearOp>(),
       BiasOrResidual<ChannelLastConvOp>(), BiasOrResidual<LinearOp>(),
       Activation<ChannelLastConvOp>(), Activation<LinearOp>(),
       MatMulAsLinear(), GemmAsLinear()});
}

}  // namespace tenon::passes
