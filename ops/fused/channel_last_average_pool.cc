#include "ops/fused/channel_last_average_pool_op.h"
#include "ops/nn/sliding_window.h"

namespace tenon::ops {

Status InferChannelLastAveragePool(
    const Infer<ChannelLastAveragePoolOp>& node) {
  TENON_ASSIGN(node.out.y.shape, PoolShape(SlidingWindow::Of(node.op),
                                           node.in.x.dims(), Channels::kLast));
  return Ok();
}

}  // namespace tenon::ops
