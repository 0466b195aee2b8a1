#include "frontend/passes/fuse_bottlenecks.h"

#include <algorithm>

#include "frontend/passes/dense_layer.h"
#include "frontend/passes/pattern.h"
#include "ops/core/window/sliding_window.h"
#include "ops/fused/channel_last_bottleneck_op.h"
#include "ops/fused/channel_last_conv_op.h"

namespace tenon::passes {
namespace {

using ops::ChannelLastBottleneckOp;
using ops::ChannelLastConvOp;

// The inputs of a convolution, and then those of a bottleneck.
enum Input : uint8_t { kX, kWeights, kBias, kResidual };
enum Added : uint8_t {
  kWeightsBefore = 3,
  kBiasBefore,
  kWeightsAfter,
  kBiasAfter,
  kResidualAfter,
  kInputs
};

// Each band reads all the weights again, so they must stay in the cache too.
constexpr size_t kMostPointwiseBytes = 64 << 10;

// Null unless the node is a convolution of planar float32 images, by constants.
const Tensor* WeightsOf(const ir::Node& node, const Rewriter& rewriter) {
  const std::optional<Tensor>& w =
      rewriter.fact(node.inputs[kWeights]).constant;
  return w && w->type() == ElementType::kFloat32 && w->rank() == 4 &&
                 w->size() > 0
             ? &*w
             : nullptr;
}

bool IsPointwise(const ir::Node& node, const Rewriter& rewriter) {
  const Tensor* w = WeightsOf(node, rewriter);
  return w != nullptr && w->bytes() <= kMostPointwiseBytes &&
         DenseLayer::Of(node, rewriter);
}

bool IsDepthwise(const ir::Node& node, const Rewriter& rewriter) {
  const int64_t groups = node.op.As<ChannelLastConvOp>()->group;
  const Tensor* w = WeightsOf(node, rewriter);
  return w != nullptr && groups > 1 && w->shape()[0] == groups &&
         w->shape()[1] == 1 && node.input(kResidual) == kNoValue;
}

ChannelLastBottleneckOp BottleneckAround(const ChannelLastConvOp& op) {
  return ops::SlidingWindow::Of(op).CopyTo(ChannelLastBottleneckOp{
      .group = op.group,
      .activation =
          static_cast<ChannelLastBottleneckOp::Activation>(op.activation),
      .min = op.min,
      .max = op.max,
      .slope = op.slope});
}

Rule PointwiseBefore() {
  const Pattern before = Is<ChannelLastConvOp>(),
                depthwise = Is<ChannelLastConvOp>(before);
  return {depthwise, [=](const Match& match, Rewriter& rewriter) {
            const ir::Node &first = match.node(before),
                           &second = match.node(depthwise);
            const auto &a = match.op<ChannelLastConvOp>(before),
                       &b = match.op<ChannelLastConvOp>(depthwise);
            if (!IsPointwise(first, rewriter) ||
                !IsDepthwise(second, rewriter) ||
                first.input(kResidual) != kNoValue ||
                a.activation != b.activation || a.min != b.min ||
                a.max != b.max || a.slope != b.slope)
              return kNoValue;
            return rewriter.Emit(
                BottleneckAround(b),
                {first.inputs[kX], second.inputs[kWeights], second.input(kBias),
                 first.inputs[kWeights], first.input(kBias)});
          }};
}

Rule PointwiseAfter() {
  const Pattern depthwise = Is<ChannelLastConvOp>(),
                begun = Is<ChannelLastBottleneckOp>();
  const Pattern after = Is<ChannelLastConvOp>(Either({depthwise, begun}));
  return {after, [=](const Match& match, Rewriter& rewriter) {
            const bool is_begun = match.Has(begun);
            const ir::Node &first = match.node(is_begun ? begun : depthwise),
                           &last = match.node(after);
            if (!IsPointwise(last, rewriter) ||
                match.op<ChannelLastConvOp>(after).activation !=
                    ChannelLastConvOp::Activation::kNone ||
                (is_begun ? first.input(kWeightsAfter) != kNoValue
                          : !IsDepthwise(first, rewriter)) ||
                last.input(kResidual) == last.inputs[kX])
              return kNoValue;
            ValueIds inputs = first.inputs;
            inputs.resize(kInputs, kNoValue);
            inputs[kWeightsAfter] = last.inputs[kWeights];
            inputs[kBiasAfter] = last.input(kBias);
            inputs[kResidualAfter] = last.input(kResidual);
            return rewriter.Emit(
                is_begun
                    ? match.op<ChannelLastBottleneckOp>(begun)
                    : BottleneckAround(match.op<ChannelLastConvOp>(depthwise)),
                inputs);
          }};
}

}  // namespace

Status FuseBottlenecks(ir::Graph& graph, const PassContext& context) {
  return ApplyRules(graph, context, {PointwiseBefore(), PointwiseAfter()});
}

}  // namespace tenon::passes
