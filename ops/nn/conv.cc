#include "ops/core/window/sliding_window.h"
#include "ops/fused/channel_last_conv_op.h"
#include "ops/nn/channel_last.h"
#include "ops/nn/conv_op.h"

namespace tenon::ops {

Status InferConv(const Infer<ConvOp>& node) {
  TENON_ASSIGN(
      node.out.y.shape,
      ConvShape(SlidingWindow::Of(node.op), node.op.group, node.in.x.dims(),
                node.in.w.dims(), node.in.b, Channels::kFirst));
  return Ok();
}

Result<ValueIds> ExpandConv(const Expansion<ConvOp>& node, Rewriter& rewriter) {
  const ValueId y = rewriter.Emit(
      SlidingWindow::Of(node.op).CopyTo(
          ChannelLastConvOp{.group = node.op.group}),
      {ToChannelLast(rewriter, node.in.x), node.in.w, OrNone(node.in.b)});
  return ValueIds{ToChannelFirst(rewriter, y)};
}

}  // namespace tenon::ops
