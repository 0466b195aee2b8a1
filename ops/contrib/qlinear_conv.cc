#include "ops/contrib/qlinear_conv_op.h"
#include "ops/core/window/sliding_window.h"
#include "ops/nn/channel_last.h"
#include "ops/quant/channel_last_qlinear_conv_op.h"

namespace tenon::ops {

// The scales and zero points are checked by the operator that this expands to.
Status InferQLinearConv(
    const Infer<domain_com_microsoft::QLinearConvOp>& node) {
  const auto& op = node.op;
  TENON_ASSIGN(
      node.out.y.shape,
      ConvShape(SlidingWindow::Of(op), op.group, node.in.x.dims(),
                node.in.w.dims(), node.in.b,
                op.channels_last ? Channels::kLast : Channels::kFirst));
  return Ok();
}

Result<ValueIds> ExpandQLinearConv(
    const Expansion<domain_com_microsoft::QLinearConvOp>& node,
    Rewriter& rewriter) {
  const auto& [op, in, out] = node;
  const ValueId y = rewriter.Emit(
      SlidingWindow::Of(op).CopyTo(ChannelLastQLinearConvOp{.group = op.group}),
      {op.channels_last ? in.x : ToChannelLast(rewriter, in.x), in.x_scale,
       in.x_zero_point, in.w, in.w_scale, in.w_zero_point, in.y_scale,
       in.y_zero_point, OrNone(in.b)});
  return ValueIds{op.channels_last ? y : ToChannelFirst(rewriter, y)};
}

}  // namespace tenon::ops
