#include "ops/fused/linear_op.h"
#include "ops/fused/linear_relation.h"

namespace tenon::ops {

Status InferLinear(const Infer<LinearOp>& node) {
  return InferLinearLayer(node);
}

}  // namespace tenon::ops
