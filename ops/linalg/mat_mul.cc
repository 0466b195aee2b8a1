#include "ops/core/mat_mul_shape.h"
#include "ops/linalg/mat_mul_op.h"

namespace tenon::ops {

Status InferMatMul(const Infer<MatMulOp>& node) {
  TENON_ASSIGN(node.out.y.shape,
               MatMulShape(node.in.a.dims(), node.in.b.dims()));
  return Ok();
}

}  // namespace tenon::ops
