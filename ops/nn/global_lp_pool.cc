#include "ops/core/window/sliding_window.h"
#include "ops/fused/channel_last_lp_pool_op.h"
#include "ops/nn/channel_last.h"
#include "ops/nn/global_lp_pool_op.h"

namespace tenon::ops {

Status InferGlobalLpPool(const Infer<GlobalLpPoolOp>& node) {
  node.out.y.shape = GlobalPoolShape(node.in.x.dims());
  return Ok();
}

Result<ValueIds> ExpandGlobalLpPool(const Expansion<GlobalLpPoolOp>& node,
                                    Rewriter& rewriter) {
  const ValueId y =
      rewriter.Emit(ChannelLastLpPoolOp{.p = static_cast<float>(node.op.p)},
                    {ToChannelLast(rewriter, node.in.x)});
  return ValueIds{ToChannelFirst(rewriter, y)};
}

}  // namespace tenon::ops
