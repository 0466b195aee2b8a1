#include "ops/core/expected_shape.h"
#include "ops/fused/linear_relation.h"
#include "ops/fused/scaled_linear_op.h"

namespace tenon::ops {

Status InferScaledLinear(const Infer<ScaledLinearOp>& node) {
  const Dims& x = node.in.x.dims();
  Dims scales(x.size(), 1);
  scales[0] = x[0];
  scales.back() = x.back();
  TENON_TRY(ExpectShape("S", &node.in.s, scales));
  return InferLinearLayer(node);
}

}  // namespace tenon::ops
