#include "ops/core/window/sliding_window.h"
#include "ops/nn/channel_last.h"
#include "ops/quant/channel_last_conv_integer_op.h"
#include "ops/quant/conv_integer_op.h"

namespace tenon::ops {

// The zero points are checked by the operator that this expands to.
Status InferConvInteger(const Infer<ConvIntegerOp>& node) {
  TENON_ASSIGN(
      node.out.y.shape,
      ConvShape(SlidingWindow::Of(node.op), node.op.group, node.in.x.dims(),
                node.in.w.dims(), nullptr, Channels::kFirst));
  return Ok();
}

Result<ValueIds> ExpandConvInteger(const Expansion<ConvIntegerOp>& node,
                                   Rewriter& rewriter) {
  const ValueId y = rewriter.Emit(
      SlidingWindow::Of(node.op).CopyTo(
          ChannelLastConvIntegerOp{.group = node.op.group}),
      {ToChannelLast(rewriter, node.in.x), node.in.w,
       OrNone(node.in.x_zero_point), OrNone(node.in.w_zero_point)});
  return ValueIds{ToChannelFirst(rewriter, y)};
}

}  // namespace tenon::ops
