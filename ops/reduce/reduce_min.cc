#include "ops/reduce/reduce_min_op.h"
#include "ops/reduce/reduced_shape.h"

namespace tenon::ops {

Status InferReduceMin(const Infer<ReduceMinOp>& node) {
  return InferReduction(node);
}

std::optional<Dims> ReduceMinElements(const Infer<ReduceMinOp>& node) {
  return ReducedElements(node.in.data, node.out.reduced, DimOperation::kMin);
}

}  // namespace tenon::ops
