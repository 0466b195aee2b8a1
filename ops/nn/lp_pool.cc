#include "ops/fused/channel_last_lp_pool_op.h"
#include "ops/nn/channel_last.h"
#include "ops/nn/lp_pool_op.h"
#include "ops/nn/sliding_window.h"

namespace tenon::ops {

Status InferLpPool(const Infer<LpPoolOp>& node) {
  TENON_ASSIGN(node.out.y.shape, PoolShape(SlidingWindow::Of(node.op),
                                           node.in.x.dims(), Channels::kFirst));
  return Ok();
}

Result<ValueIds> ExpandLpPool(const Expansion<LpPoolOp>& node,
                              Rewriter& rewriter) {
  const ValueId y = rewriter.Emit(
      SlidingWindow::Of(node.op).CopyTo(
          ChannelLastLpPoolOp{.p = static_cast<float>(node.op.p)}),
      {ToChannelLast(rewriter, node.in.x)});
  return ValueIds{ToChannelFirst(rewriter, y)};
}

}  // namespace tenon::ops
