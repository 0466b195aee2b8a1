#include "ops/core/window/sliding_window.h"
#include "ops/quant/channel_last_scaled_conv_op.h"
#include "ops/quant/scaled_layer.h"

namespace tenon::ops {

Status InferChannelLastScaledConv(const Infer<ChannelLastScaledConvOp>& node) {
  return InferScaledLayer(node, [&] {
    return ConvShape(SlidingWindow::Of(node.op), node.op.group,
                     node.in.x.dims(), node.in.w.dims(), nullptr,
                     Channels::kLast);
  });
}

}  // namespace tenon::ops
