#include "ops/reduce/arg_min_op.h"
#include "ops/reduce/reduced_shape.h"

namespace tenon::ops {

Status InferArgMin(const Infer<ArgMinOp>& node) {
  TENON_ASSIGN(
      node.out.reduced.shape,
      SearchedShape(node.in.data.dims(), node.op.axis, node.op.keepdims));
  return Ok();
}

}  // namespace tenon::ops
