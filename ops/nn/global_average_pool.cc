#include "ops/core/window/sliding_window.h"
#include "ops/nn/global_average_pool_op.h"
#include "ops/nn/spatial_axes.h"
#include "ops/reduce/reduce_mean_op.h"

namespace tenon::ops {

Status InferGlobalAveragePool(const Infer<GlobalAveragePoolOp>& node) {
  node.out.y.shape = GlobalPoolShape(node.in.x.dims());
  return Ok();
}

Result<ValueIds> ExpandGlobalAveragePool(
    const Expansion<GlobalAveragePoolOp>& node, Rewriter& rewriter) {
  return ValueIds{rewriter.Emit(ReduceMeanOp{.noop_with_empty_axes = true},
                                {node.in.x, SpatialAxes(rewriter, node.in.x)})};
}

}  // namespace tenon::ops
