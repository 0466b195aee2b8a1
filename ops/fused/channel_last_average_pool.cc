#include "ops/core/window/sliding_window.h"
#include "ops/fused/channel_last_average_pool_op.h"

namespace tenon::ops {

Status InferChannelLastAveragePool(
    const Infer<ChannelLastAveragePoolOp>& node) {
  TENON_ASSIGN(node.out.y.shape, PoolShape(SlidingWindow::Of(node.op),
                                           node.in.x.dims(), Channels::kLast));
  return Ok();
}

}  // namespace tenon::ops
