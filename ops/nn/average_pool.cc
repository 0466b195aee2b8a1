#include "ops/core/window/sliding_window.h"
#include "ops/fused/channel_last_average_pool_op.h"
#include "ops/nn/average_pool_op.h"
#include "ops/nn/channel_last.h"

namespace tenon::ops {

Status InferAveragePool(const Infer<AveragePoolOp>& node) {
  TENON_ASSIGN(node.out.y.shape, PoolShape(SlidingWindow::Of(node.op),
                                           node.in.x.dims(), Channels::kFirst));
  return Ok();
}

Result<ValueIds> ExpandAveragePool(const Expansion<AveragePoolOp>& node,
                                   Rewriter& rewriter) {
  const ValueId y =
      rewriter.Emit(SlidingWindow::Of(node.op).CopyTo(ChannelLastAveragePoolOp{
                        .count_include_pad = node.op.count_include_pad}),
                    {ToChannelLast(rewriter, node.in.x)});
  return ValueIds{ToChannelFirst(rewriter, y)};
}

}  // namespace tenon::ops
