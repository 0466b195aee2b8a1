#include "ops/core/expected_shape.h"
#include "ops/fused/gated_linear_op.h"
#include "ops/fused/linear_relation.h"

namespace tenon::ops {

Status InferGatedLinear(const Infer<GatedLinearOp>& node) {
  const auto& [x, w1, w2, b1, b2] = node.in;
  TENON_TRY(ExpectShape("W2", &w2, w1.dims()));
  TENON_TRY(LayerShape(x.dims(), w2, b2, node.op.transposed).status());
  TENON_ASSIGN(node.out.y.shape,
               LayerShape(x.dims(), w1, b1, node.op.transposed));
  return Ok();
}

}  // namespace tenon::ops
