#include "frontend/passes/convolve_before_resize.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "frontend/passes/constants.h"
#include "frontend/passes/pattern.h"
#include "ops/fused/channel_last_conv_op.h"
#include "ops/image/resample_op.h"
#include "ops/math/add_op.h"
#include "ops/tensor/concat_op.h"
#include "ops/tensor/gather_op.h"

namespace tenon::passes {
namespace {

using ops::ChannelLastConvOp;
using ops::ResampleOp;

bool IsPlainPointwise(const ir::Node& conv, const Fact& weights) {
  const auto& op = *conv.op.As<ChannelLastConvOp>();
  const auto all_are = [](const auto& list, int64_t number) {
    return std::ranges::count(list, number) == std::ssize(list);
  };
  return weights.type.element == ElementType::kFloat32 && op.group == 1 &&
         all_are(weights.dims().slice(2), 1) && all_are(op.window.strides, 1) &&
         all_are(op.window.pads, 0) &&
         op.activation == ops::ActivationAttributes() &&
         InputIds<ChannelLastConvOp>::Of(conv.inputs).residual == kNoValue;
}

// Otherwise the interpolation would blend infinities of both signs into NaN.
bool HasFiniteParameters(const ir::Node& conv, const ir::Graph& graph) {
  const auto is_finite = [&](ValueId value) {
    const std::optional<Tensor>& numbers = graph.fact(value).constant;
    return numbers && std::isfinite(MagnitudesOf(*numbers).greatest);
  };
  const auto in = InputIds<ChannelLastConvOp>::Of(conv.inputs);
  return is_finite(in.w) && (in.b == kNoValue || is_finite(in.b));
}

bool HasOneReader(const ir::Value& value) {
  return value.users.size() == 1 && !value.is_output;
}

// The inputs of a Concat along the last axis, or else just the value.
ValueIds JoinedChannels(const ir::Graph& graph, ValueId value) {
  const ir::Node* node = graph.producer(value);
  const auto* concat = node != nullptr ? node->op.As<ops::ConcatOp>() : nullptr;
  const Fact& fact = graph.fact(value);
  const bool joins = concat != nullptr && HasOneReader(graph.value(value)) &&
                     fact.shape &&
                     concat->axis.In(fact.rank()) + 1 == fact.rank();
  return joins ? node->inputs : ValueIds{value};
}

// A Resample that is known to make at least twice as many pixels, each from the
// same channel of others, and that has one reader.
class Enlargement {
 public:
  static std::optional<Enlargement> Of(const ir::Graph& graph, ValueId value) {
    const ir::Node* node = graph.producer(value);
    if (node == nullptr || !node->op.Is<ResampleOp>() ||
        !HasOneReader(graph.value(value)))
      return std::nullopt;
    Enlargement found(*node);
    const Fact &x = graph.fact(found.in_.x), &y = graph.fact(value);
    if (!x.shape || !y.shape) return std::nullopt;
    const Dim growth =
        FloorDivide(Product(y.dims().slice(1)), Product(x.dims().slice(1)));
    if (!growth.is_number() || growth.number() < 2 ||
        x.dims().back() != y.dims().back() || !found.KeepsChannelsApart(graph))
      return std::nullopt;
    return found;
  }

  ValueId input() const { return in_.x; }

  // The same on `x`, which may have another number of channels.
  ValueId Emit(ValueId x, Rewriter& rewriter) const {
    const size_t rank = rewriter.fact(x).rank();
    ResampleOp op = op_;
    op.axes.clear();
    std::vector<int64_t> positions;
    for (size_t i = 0; i < ListedAxes(rank); ++i) {
      if (AxisAt(i, rank) + 1 == rank) continue;
      op.axes.push_back(static_cast<int64_t>(AxisAt(i, rank)));
      positions.push_back(static_cast<int64_t>(i));
    }
    InputIds<ResampleOp> in = {.x = x};
    // Scales stay a constant, so that the result's shape is known at once.
    if (const auto given = Numbers(rewriter.fact(in_.scales));
        given && !given->empty()) {
      std::vector<float> scales;
      scales.reserve(positions.size());
      for (const int64_t i : positions)
        scales.push_back(static_cast<float>((*given)[i]));
      in.scales = rewriter.Constant(Tensor::Vector(scales));
    } else {
      in.sizes = rewriter.Emit(ops::GatherOp{},
                               {in_.sizes, rewriter.Integers(positions)});
    }
    return rewriter.Emit(op, in);
  }

 private:
  explicit Enlargement(const ir::Node& node)
      : op_(*node.op.As<ResampleOp>()),
        in_(InputIds<ResampleOp>::Of(node.inputs)) {}

  size_t ListedAxes(size_t rank) const {
    return op_.axes.empty() ? rank : op_.axes.size();
  }
  size_t AxisAt(size_t position, size_t rank) const {
    return op_.axes.empty() ? position : Axis(op_.axes[position]).In(rank);
  }

  // Some modes move an axis whose extent stays, and so may a scale near 1.
  bool KeepsChannelsApart(const ir::Graph& graph) const {
    using enum ResampleOp::CoordinateTransformationMode;
    const auto mode = op_.coordinate_transformation_mode;
    if (mode == kTfCropAndResize || mode == kTfHalfPixelForNn ||
        op_.keep_aspect_ratio_policy !=
            ResampleOp::KeepAspectRatioPolicy::kStretch)
      return false;
    if (in_.scales == kNoValue) return true;
    const auto scales = Numbers(graph.fact(in_.scales));
    const size_t rank = graph.fact(in_.x).rank();
    for (size_t i = 0; scales && i < scales->size(); ++i) {
      if (AxisAt(i, rank) + 1 == rank && (*scales)[i] != 1) return false;
    }
    return scales.has_value();
  }

  ResampleOp op_;
  InputIds<ResampleOp> in_;
};

// Some of the convolution's input, with the places of its channels.
struct InputPart {
  ValueIds values;
  std::vector<int64_t> channels;
  std::optional<Enlargement> enlargement;
};

// The first part has all that stays at full size, and each other one is
// enlarged. Nothing if a shape is too little known.
std::vector<InputPart> SortIntoParts(const ir::Graph& graph,
                                     const ValueIds& values,
                                     const Shape& weights) {
  // With fewer channels, resizing more filters costs more than it saves.
  constexpr int64_t kManyChannels = 32;
  std::vector<InputPart> parts(1);
  int64_t next = 0;
  for (const ValueId value : values) {
    const std::optional<Dims>& shape = graph.fact(value).shape;
    if (!shape || !shape->back().is_number()) return {};
    const int64_t channels = shape->back().number();
    const auto enlargement = channels >= std::min(kManyChannels, weights[0])
                                 ? Enlargement::Of(graph, value)
                                 : std::nullopt;
    if (enlargement) parts.push_back({.enlargement = enlargement});
    InputPart& part = enlargement ? parts.back() : parts.front();
    part.values.push_back(value);
    if (channels == 0 || channels > weights[1] - next) return {};
    for (int64_t i = 0; i < channels; ++i) part.channels.push_back(next++);
  }
  return parts;
}

ValueId EmitByParts(const ir::Node& conv, const std::vector<InputPart>& parts,
                    Rewriter& rewriter) {
  const auto in = InputIds<ChannelLastConvOp>::Of(conv.inputs);
  const auto convolve = [&](const InputPart& part, ValueId x, ValueId bias,
                            ValueId residual) {
    const ValueId weights = rewriter.Emit(
        ops::GatherOp{.axis = 1}, {in.w, rewriter.Integers(part.channels)});
    return rewriter.Emit(conv.op, {x, weights, bias, residual});
  };
  const InputPart& rest = parts.front();
  // The weights of an interpolation sum to 1, so it keeps a bias as it is.
  ValueId bias = rest.values.empty() ? in.b : kNoValue;
  ValueId sum = kNoValue;
  for (const InputPart& part : std::span(parts).subspan(1)) {
    const ValueId small = convolve(part, part.enlargement->input(),
                                   std::exchange(bias, kNoValue), kNoValue);
    const ValueId term = part.enlargement->Emit(small, rewriter);
    // Add would broadcast extents that Concat refuses.
    if (sum != kNoValue &&
        rewriter.fact(sum).shape != rewriter.fact(term).shape)
      return kNoValue;
    sum = sum == kNoValue ? term : rewriter.Emit(ops::AddOp{}, {sum, term});
  }
  if (rest.values.empty()) return sum;
  const ValueId x = rest.values.size() == 1
                        ? rest.values[0]
                        : rewriter.Emit(ops::ConcatOp{.axis = -1}, rest.values);
  return convolve(rest, x, in.b, sum);
}

}  // namespace

Status ConvolveBeforeResize(ir::Graph& graph, const PassContext& context) {
  const Pattern x = Any(), weights = AnyConstant();
  const Pattern conv = Is<ChannelLastConvOp>(x, weights);
  const auto rewrite = [&](const Match& match, Rewriter& rewriter) {
    const ValueIds values = JoinedChannels(graph, match[x]);
    const auto is_enlarged = [&](ValueId value) {
      return Enlargement::Of(graph, value).has_value();
    };
    if (std::ranges::none_of(values, is_enlarged) ||
        !IsPlainPointwise(match.node(conv), match.fact(weights)) ||
        !HasFiniteParameters(match.node(conv), graph))
      return kNoValue;
    const std::vector<InputPart> parts =
        SortIntoParts(graph, values, match.fact(weights).constant->shape());
    return parts.size() > 1 ? EmitByParts(match.node(conv), parts, rewriter)
                            : kNoValue;
  };
  return ApplyRules(graph, context, {{conv, rewrite}});
}

}  // namespace tenon::passes
