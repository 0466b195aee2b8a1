#include "ops/core/mat_mul_shape.h"
#include "ops/quant/integer_linear_op.h"
#include "ops/quant/scaled_layer.h"

namespace tenon::ops {

Status InferIntegerLinear(const Infer<IntegerLinearOp>& node) {
  return InferScaledLayer(
      node, [&] { return MatMulShape(node.in.x.dims(), node.in.w.dims()); });
}

}  // namespace tenon::ops
