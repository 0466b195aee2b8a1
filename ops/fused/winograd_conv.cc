#include "ops/core/expected_shape.h"
#include "ops/core/window/sliding_window.h"
#include "ops/fused/winograd_conv_op.h"

namespace tenon::ops {

Status InferWinogradConv(const Infer<WinogradConvOp>& node) {
  TENON_ASSIGN(
      node.out.y.shape,
      ConvShape(SlidingWindow::Of(node.op), /*group=*/1, node.in.x.dims(),
                node.in.w.dims(), node.in.b, Channels::kLast));
  return ExpectShape("residual", node.in.residual, node.out.y.dims());
}

}  // namespace tenon::ops
