#include "ops/contrib/nhwc_max_pool_op.h"
#include "ops/core/window/sliding_window.h"
#include "ops/fused/channel_last_max_pool_op.h"

namespace tenon::ops {

Status InferNhwcMaxPool(const Infer<NhwcMaxPoolOp>& node) {
  TENON_ASSIGN(node.out.y.shape, PoolShape(SlidingWindow::Of(node.op),
                                           node.in.x.dims(), Channels::kLast));
  return Ok();
}

Result<ValueIds> ExpandNhwcMaxPool(const Expansion<NhwcMaxPoolOp>& node,
                                   Rewriter& rewriter) {
  return ValueIds{rewriter.Emit(
      SlidingWindow::Of(node.op).CopyTo(ChannelLastMaxPoolOp{}), {node.in.x})};
}

}  // namespace tenon::ops
