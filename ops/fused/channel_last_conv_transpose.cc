#include "ops/core/window/transposed_window.h"
#include "ops/fused/channel_last_conv_transpose_op.h"

namespace tenon::ops {

Status InferChannelLastConvTranspose(
    const Infer<ChannelLastConvTransposeOp>& node) {
  TENON_ASSIGN(
      node.out.y.shape,
      ConvTransposeShape(TransposedWindow::Of(node.op, node.in.x.rank()),
                         node.op.group, node.in.x.dims(), node.in.w.dims(),
                         node.in.b, Channels::kLast));
  return Ok();
}

}  // namespace tenon::ops
