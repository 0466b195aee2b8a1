#include "ops/core/expected_shape.h"
#include "ops/quant/quantized_add_op.h"

namespace tenon::ops {

Status InferQuantizedAdd(const Infer<QuantizedAddOp>& node) {
  if (node.op.scales.size() != 3 || node.op.zero_points.size() != 3)
    return Invalid("there must be three scales and three zero points");
  node.out.c.shape = node.in.a.shape;
  return ExpectShape("B", &node.in.b, node.in.a.dims());
}

}  // namespace tenon::ops
