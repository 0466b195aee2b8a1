#include "ops/core/window/sliding_window.h"
#include "ops/fused/channel_last_max_pool_op.h"
#include "ops/nn/channel_last.h"
#include "ops/nn/max_pool_op.h"

namespace tenon::ops {

Status InferMaxPool(const Infer<MaxPoolOp>& node) {
  TENON_ASSIGN(node.out.y.shape, PoolShape(SlidingWindow::Of(node.op),
                                           node.in.x.dims(), Channels::kFirst));
  if (node.out.indices != nullptr) node.out.indices->shape = node.out.y.shape;
  return Ok();
}

Result<ValueIds> ExpandMaxPool(const Expansion<MaxPoolOp>& node,
                               Rewriter& rewriter) {
  const bool has_indices = node.out.indices != nullptr;
  const ValueIds pooled = rewriter.Emit(
      SlidingWindow::Of(node.op).CopyTo(
          ChannelLastMaxPoolOp{.storage_order = node.op.storage_order}),
      {ToChannelLast(rewriter, node.in.x)}, {true, has_indices});
  return ValueIds{ToChannelFirst(rewriter, pooled[0]),
                  has_indices ? ToChannelFirst(rewriter, pooled[1]) : kNoValue};
}

}  // namespace tenon::ops
