#include "ops/fused/half_linear_op.h"
#include "ops/fused/linear_relation.h"

namespace tenon::ops {

Status InferHalfLinear(const Infer<HalfLinearOp>& node) {
  return InferLinearLayer(node);
}

}  // namespace tenon::ops
