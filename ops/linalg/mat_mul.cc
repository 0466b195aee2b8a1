#include "ops/linalg/mat_mul_op.h"
#include "ops/linalg/product_shape.h"

namespace tenon::ops {

Status InferMatMul(const Infer<MatMulOp>& node) {
  TENON_ASSIGN(node.out.y.shape,
               ProductShape(node.in.a.dims(), node.in.b.dims()));
  return Ok();
}

}  // namespace tenon::ops
