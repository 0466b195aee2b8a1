#include "ops/contrib/cdist_op.h"

namespace tenon::ops {

Status InferCDist(const Infer<CDistOp>& node) {
  const Dims &a = node.in.a.dims(), &b = node.in.b.dims();
  if (Conflict(a[1], b[1]))
    return Invalid("the rows of ", a, " and ", b, " differ in length");
  node.out.c.shape = {a[0], b[0]};
  return Ok();
}

}  // namespace tenon::ops
