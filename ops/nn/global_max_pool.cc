#include "ops/core/window/sliding_window.h"
#include "ops/nn/global_max_pool_op.h"
#include "ops/nn/spatial_axes.h"
#include "ops/reduce/reduce_max_op.h"

namespace tenon::ops {

Status InferGlobalMaxPool(const Infer<GlobalMaxPoolOp>& node) {
  node.out.y.shape = GlobalPoolShape(node.in.x.dims());
  return Ok();
}

Result<ValueIds> ExpandGlobalMaxPool(const Expansion<GlobalMaxPoolOp>& node,
                                     Rewriter& rewriter) {
  return ValueIds{rewriter.Emit(ReduceMaxOp{.noop_with_empty_axes = true},
                                {node.in.x, SpatialAxes(rewriter, node.in.x)})};
}

}  // namespace tenon::ops
