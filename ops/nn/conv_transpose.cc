#include "ops/core/window/transposed_window.h"
#include "ops/fused/channel_last_conv_transpose_op.h"
#include "ops/nn/channel_last.h"
#include "ops/nn/conv_transpose_op.h"

namespace tenon::ops {

Status InferConvTranspose(const Infer<ConvTransposeOp>& node) {
  TENON_ASSIGN(
      node.out.y.shape,
      ConvTransposeShape(TransposedWindow::Of(node.op, node.in.x.rank()),
                         node.op.group, node.in.x.dims(), node.in.w.dims(),
                         node.in.b, Channels::kFirst));
  return Ok();
}

Result<ValueIds> ExpandConvTranspose(const Expansion<ConvTransposeOp>& node,
                                     Rewriter& rewriter) {
  const ValueId y = rewriter.Emit(
      SlidingWindow::Of(node.op).CopyTo(
          ChannelLastConvTransposeOp{.output_padding = node.op.output_padding,
                                     .output_shape = node.op.output_shape,
                                     .group = node.op.group}),
      {ToChannelLast(rewriter, node.in.x), node.in.w, OrNone(node.in.b)});
  return ValueIds{ToChannelFirst(rewriter, y)};
}

}  // namespace tenon::ops
