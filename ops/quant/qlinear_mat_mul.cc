#include "ops/core/mat_mul_shape.h"
#include "ops/core/one_element.h"
#include "ops/quant/parameter_shapes.h"
#include "ops/quant/qlinear_mat_mul_op.h"

namespace tenon::ops {

Status InferQLinearMatMul(const Infer<QLinearMatMulOp>& node) {
  const Dims &a = node.in.a.dims(), &b = node.in.b.dims();
  TENON_ASSIGN(node.out.y.shape, MatMulShape(a, b));
  TENON_TRY(CheckPerRow("a_scale", &node.in.a_scale, a));
  TENON_TRY(CheckPerRow("a_zero_point", &node.in.a_zero_point, a));
  TENON_TRY(CheckPerColumn("b_scale", &node.in.b_scale, b));
  TENON_TRY(CheckPerColumn("b_zero_point", &node.in.b_zero_point, b));
  TENON_TRY(CheckOneElement("y_scale", &node.in.y_scale));
  return CheckOneElement("y_zero_point", &node.in.y_zero_point);
}

}  // namespace tenon::ops
