#include "ops/core/window/sliding_window.h"
#include "ops/nn/channel_last.h"
#include "ops/quant/channel_last_qlinear_conv_op.h"
#include "ops/quant/qlinear_conv_op.h"

namespace tenon::ops {

// The scales and zero points are checked by the operator that this expands to.
Status InferQLinearConv(const Infer<QLinearConvOp>& node) {
  TENON_ASSIGN(
      node.out.y.shape,
      ConvShape(SlidingWindow::Of(node.op), node.op.group, node.in.x.dims(),
                node.in.w.dims(), node.in.b, Channels::kFirst));
  return Ok();
}

Result<ValueIds> ExpandQLinearConv(const Expansion<QLinearConvOp>& node,
                                   Rewriter& rewriter) {
  const auto& in = node.in;
  const ValueId y = rewriter.Emit(
      SlidingWindow::Of(node.op).CopyTo(
          ChannelLastQLinearConvOp{.group = node.op.group}),
      {ToChannelLast(rewriter, in.x), in.x_scale, in.x_zero_point, in.w,
       in.w_scale, in.w_zero_point, in.y_scale, in.y_zero_point, OrNone(in.b)});
  return ValueIds{ToChannelFirst(rewriter, y)};
}

}  // namespace tenon::ops
