#include "ops/tensor/expand_op.h"
#include "ops/tensor/stated_shape.h"

namespace tenon::ops {

Status InferExpand(const Infer<ExpandOp>& node) {
  TENON_ASSIGN(const std::optional<Dims> shape, StatedShape(node.in.shape));
  if (!shape) return Ok();
  TENON_ASSIGN(node.out.output.shape,
               BroadcastShapes(node.in.input.dims(), *shape));
  return Ok();
}

}  // namespace tenon::ops
