#include "ops/index/gather_nd_op.h"
#include "ops/index/index_shapes.h"

namespace tenon::ops {

Status InferGatherND(const Infer<GatherNDOp>& node) {
  const Dims& indices = node.in.indices.dims();
  if (indices.back() == 0) {
    return Invalid("the tuples in indices ", indices, " are empty");
  }
  TENON_ASSIGN(node.out.output.shape,
               ShapeOfSlices(node.in.data.dims(), indices, node.op.batch_dims));
  return Ok();
}

}  // namespace tenon::ops
