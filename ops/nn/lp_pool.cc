#include "ops/core/window/sliding_window.h"
#include "ops/fused/channel_last_lp_pool_op.h"
#include "ops/nn/channel_last.h"
#include "ops/nn/lp_pool_op.h"

namespace tenon::ops {

Status InferLpPool(const Infer<LpPoolOp>& node) {
  TENON_ASSIGN(node.out.y.shape, PoolShape(SlidingWindow::Of(node.op),
                                           node.in.x.dims(), Channels::kFirst));
  return Ok();
}

Result<ValueIds> ExpandLpPool(const Expansion<LpPoolOp>& node,
                              Rewriter& rewriter) {
  // The relation has not seen it if the rank is unknown.
  if (node.op.kernel_shape.empty()) return Invalid("kernel_shape is empty");
  const ValueId y = rewriter.Emit(
      SlidingWindow::Of(node.op).CopyTo(
          ChannelLastLpPoolOp{.p = static_cast<float>(node.op.p)}),
      {ToChannelLast(rewriter, node.in.x)});
  return ValueIds{ToChannelFirst(rewriter, y)};
}

}  // namespace tenon::ops
