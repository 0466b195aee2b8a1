#include "ops/core/mat_mul_shape.h"
#include "ops/quant/mat_mul_integer_op.h"
#include "ops/quant/parameter_shapes.h"

namespace tenon::ops {

Status InferMatMulInteger(const Infer<MatMulIntegerOp>& node) {
  const Dims &a = node.in.a.dims(), &b = node.in.b.dims();
  TENON_ASSIGN(node.out.y.shape, MatMulShape(a, b));
  TENON_TRY(CheckPerRow("a_zero_point", node.in.a_zero_point, a));
  return CheckPerColumn("b_zero_point", node.in.b_zero_point, b);
}

}  // namespace tenon::ops
