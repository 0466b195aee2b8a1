#include "ops/fused/forked_linear_op.h"
#include "ops/fused/linear_relation.h"

namespace tenon::ops {

Status InferForkedLinear(const Infer<ForkedLinearOp>& node) {
  const auto& [x, w1, w2, w3, b1, b2, b3] = node.in;
  const bool transposed = node.op.transposed;
  TENON_ASSIGN(node.out.y1.shape, LayerShape(x.dims(), w1, b1, transposed));
  TENON_ASSIGN(node.out.y2.shape, LayerShape(x.dims(), w2, b2, transposed));
  if (node.out.y3 == nullptr) return Ok();
  if (w3 == nullptr) return Invalid("Y3 needs W3");
  TENON_ASSIGN(node.out.y3->shape, LayerShape(x.dims(), *w3, b3, transposed));
  return Ok();
}

}  // namespace tenon::ops
