#include "ops/core/window/sliding_window.h"
#include "ops/fused/channel_last_max_pool_op.h"

namespace tenon::ops {

Status InferChannelLastMaxPool(const Infer<ChannelLastMaxPoolOp>& node) {
  TENON_ASSIGN(node.out.y.shape, PoolShape(SlidingWindow::Of(node.op),
                                           node.in.x.dims(), Channels::kLast));
  if (node.out.indices != nullptr) node.out.indices->shape = node.out.y.shape;
  return Ok();
}

}  // namespace tenon::ops
