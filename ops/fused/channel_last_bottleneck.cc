#include "ops/core/expected_shape.h"
#include "ops/core/window/sliding_window.h"
#include "ops/fused/channel_last_bottleneck_op.h"

namespace tenon::ops {
namespace {

Result<Dims> AfterPointwise(const Dims& x, const Fact* w, const Fact* bias) {
  if (w == nullptr && bias == nullptr) return x;
  if (w == nullptr || Conflict(w->dims()[2] * w->dims()[3], 1))
    return Invalid("a pointwise layer needs weights of one tap");
  return ConvShape({}, /*group=*/1, x, w->dims(), bias, Channels::kLast);
}

}  // namespace

Status InferChannelLastBottleneck(const Infer<ChannelLastBottleneckOp>& node) {
  const auto& in = node.in;
  if (Conflict(in.w.dims()[0], node.op.group) || Conflict(in.w.dims()[1], 1))
    return Invalid("W is not depthwise");
  if (in.residual != nullptr && in.w_after == nullptr)
    return Invalid("a residual needs W_after");
  TENON_ASSIGN(Dims shape,
               AfterPointwise(in.x.dims(), in.w_before, in.b_before));
  TENON_ASSIGN(shape, ConvShape(SlidingWindow::Of(node.op), node.op.group,
                                shape, in.w.dims(), in.b, Channels::kLast));
  TENON_ASSIGN(node.out.y.shape, AfterPointwise(shape, in.w_after, in.b_after));
  return ExpectShape("residual", in.residual, node.out.y.dims());
}

}  // namespace tenon::ops
