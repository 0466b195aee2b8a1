#include "ops/reduce/reduce_max_op.h"
#include "ops/reduce/reduced_shape.h"

namespace tenon::ops {

Status InferReduceMax(const Infer<ReduceMaxOp>& node) {
  return InferReduction(node);
}

std::optional<Dims> ReduceMaxElements(const Infer<ReduceMaxOp>& node) {
  return ReducedElements(node.in.data, node.out.reduced, DimOperation::kMax);
}

}  // namespace tenon::ops
