// The upgrade to opset 2 that LpPool and GlobalLpPool share.

#include "ops/core/definition.h"
#include "ops/fused/channel_last_lp_pool_op.h"
#include "ops/nn/channel_last.h"

namespace tenon::ops {

// NOLINTNEXTLINE(performance-unnecessary-value-param): as every upgrade.
Result<ValueIds> PoolWithFractionalNorm(Draft node, Rewriter& rewriter) {
  const ValueId y =
      rewriter.Emit(Op(ChannelLastLpPoolOp::kDef, node.attributes),
                    {ToChannelLast(rewriter, node.inputs[0])});
  return ValueIds{ToChannelFirst(rewriter, y)};
}

}  // namespace tenon::ops
