#include "ops/linalg/det_op.h"

namespace tenon::ops {

Status InferDet(const Infer<DetOp>& node) {
  const Dims& x = node.in.x.dims();
  const size_t batch_axes = x.size() - 2;
  if (Conflict(x[batch_axes], x.back())) {
    return Invalid("the matrices in ", x, " are not square");
  }
  node.out.y.shape = Dims(x.slice(0, batch_axes));
  return Ok();
}

}  // namespace tenon::ops
