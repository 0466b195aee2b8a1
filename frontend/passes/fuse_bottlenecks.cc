#include "frontend/passes/fuse_bottlenecks.h"

#include <algorithm>

#include "frontend/passes/dense_layer.h"
#include "frontend/passes/pattern.h"
#include "ops/fused/channel_last_bottleneck_op.h"
#include "ops/fused/channel_last_conv_op.h"

namespace tenon::passes {
namespace {

using ops::ChannelLastBottleneckOp;
using ops::ChannelLastConvOp;

using ConvInputs = InputIds<ChannelLastConvOp>;
using BottleneckInputs = InputIds<ChannelLastBottleneckOp>;

// Each band reads all the weights again, so they must stay in the cache too.
constexpr size_t kMostPointwiseBytes = 64 << 10;

// Null unless the node is a convolution of planar float32 images, by constants.
const Tensor* WeightsOf(const ir::Node& node, const Rewriter& rewriter) {
  const std::optional<Tensor>& w =
      rewriter.fact(ConvInputs::Of(node.inputs).w).constant;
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
         w->shape()[1] == 1 && ConvInputs::Of(node.inputs).residual == kNoValue;
}

ChannelLastBottleneckOp BottleneckAround(const ChannelLastConvOp& op) {
  return {.group = op.group, .window = op.window, .activation = op.activation};
}

Rule PointwiseBefore() {
  const Pattern before = Is<ChannelLastConvOp>(),
                depthwise = Is<ChannelLastConvOp>(before);
  return {depthwise, [=](const Match& match, Rewriter& rewriter) {
            const ConvInputs first = match.inputs<ChannelLastConvOp>(before),
                             second =
                                 match.inputs<ChannelLastConvOp>(depthwise);
            const auto& op = match.op<ChannelLastConvOp>(depthwise);
            if (!IsPointwise(match.node(before), rewriter) ||
                !IsDepthwise(match.node(depthwise), rewriter) ||
                first.residual != kNoValue ||
                match.op<ChannelLastConvOp>(before).activation != op.activation)
              return kNoValue;
            return rewriter.Emit(BottleneckAround(op),
                                 BottleneckInputs{.x = first.x,
                                                  .w = second.w,
                                                  .b = second.b,
                                                  .w_before = first.w,
                                                  .b_before = first.b});
          }};
}

Rule PointwiseAfter() {
  const Pattern depthwise = Is<ChannelLastConvOp>(),
                begun = Is<ChannelLastBottleneckOp>();
  const Pattern after = Is<ChannelLastConvOp>(Either({depthwise, begun}));
  return {after, [=](const Match& match, Rewriter& rewriter) {
            const ConvInputs last = match.inputs<ChannelLastConvOp>(after);
            if (!IsPointwise(match.node(after), rewriter) ||
                match.op<ChannelLastConvOp>(after).activation !=
                    ops::ActivationAttributes() ||
                last.residual == last.x)
              return kNoValue;
            ChannelLastBottleneckOp op;
            BottleneckInputs in;
            if (match.Has(begun)) {
              op = match.op<ChannelLastBottleneckOp>(begun);
              in = match.inputs<ChannelLastBottleneckOp>(begun);
              if (in.w_after != kNoValue) return kNoValue;
            } else {
              if (!IsDepthwise(match.node(depthwise), rewriter))
                return kNoValue;
              const ConvInputs first =
                  match.inputs<ChannelLastConvOp>(depthwise);
              op = BottleneckAround(match.op<ChannelLastConvOp>(depthwise));
              in = {.x = first.x, .w = first.w, .b = first.b};
            }
            in.w_after = last.w;
            in.b_after = last.b;
            in.residual = last.residual;
            return rewriter.Emit(op, in);
          }};
}

}  // namespace

Status FuseBottlenecks(ir::Graph& graph, const PassContext& context) {
  return ApplyRules(graph, context, {PointwiseBefore(), PointwiseAfter()});
}

}  // namespace tenon::passes
