#include "ops/shape/flatten_op.h"

namespace tenon::ops {

Status InferFlatten(const Infer<FlattenOp>& node) {
  if (!node.in.input.shape) {
    node.out.output.shape = Dims(2, Dim::Unknown());
    return Ok();
  }
  const Dims& dims = node.in.input.dims();
  const size_t axis = node.op.axis.In(dims.size());
  node.out.output.shape =
      Dims{Product(dims.slice(0, axis)), Product(dims.slice(axis))};
  return Ok();
}

}  // namespace tenon::ops
