#include "ops/fused/channel_last_conv_op.h"
#include "ops/fused/residual.h"
#include "ops/nn/sliding_window.h"

namespace tenon::ops {

Status InferChannelLastConv(const Infer<ChannelLastConvOp>& node) {
  TENON_ASSIGN(
      node.out.y.shape,
      ConvShape(SlidingWindow::Of(node.op), node.op.group, node.in.x.dims(),
                node.in.w.dims(), node.in.b, Channels::kLast));
  return CheckResidual(node.in.residual, node.out.y.dims());
}

}  // namespace tenon::ops
