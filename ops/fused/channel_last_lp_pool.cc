#include <algorithm>

#include "ops/core/window/sliding_window.h"
#include "ops/fused/channel_last_lp_pool_op.h"

namespace tenon::ops {

Status InferChannelLastLpPool(const Infer<ChannelLastLpPoolOp>& node) {
  if (!(node.op.p > 0)) return Invalid("p must be positive, not ", node.op.p);
  if (node.op.kernel_shape.empty()) {
    Dims& y = node.out.y.shape.emplace(node.in.x.dims());
    std::fill(y.begin() + 1, y.end() - 1, 1);
    return Ok();
  }
  TENON_ASSIGN(node.out.y.shape, PoolShape(SlidingWindow::Of(node.op),
                                           node.in.x.dims(), Channels::kLast));
  return Ok();
}

}  // namespace tenon::ops
