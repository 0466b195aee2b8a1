#include "ops/core/expected_shape.h"
#include "ops/core/window/sliding_window.h"
#include "ops/fused/channel_last_conv_op.h"

namespace tenon::ops {

Status InferChannelLastConv(const Infer<ChannelLastConvOp>& node) {
  TENON_ASSIGN(
      node.out.y.shape,
      ConvShape(SlidingWindow::Of(node.op), node.op.group, node.in.x.dims(),
                node.in.w.dims(), node.in.b, Channels::kLast));
  return ExpectShape("residual", node.in.residual, node.out.y.dims());
}

}  // namespace tenon::ops
