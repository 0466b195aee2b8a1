#include "ops/contrib/inverse_op.h"

namespace tenon::ops {

Status InferInverse(const Infer<InverseOp>& node) {
  const Dims& x = node.in.x.dims();
  if (Conflict(x[x.size() - 2], x.back()))
    return Invalid("the matrices of ", x, " are not square");
  node.out.y.shape = x;
  return Ok();
}

}  // namespace tenon::ops
