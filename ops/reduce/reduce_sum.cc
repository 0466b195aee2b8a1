#include "ops/reduce/reduce_sum_op.h"
#include "ops/reduce/reduced_shape.h"

namespace tenon::ops {

Status InferReduceSum(const Infer<ReduceSumOp>& node) {
  return InferReduction(node);
}

std::optional<Dims> ReduceSumElements(const Infer<ReduceSumOp>& node) {
  return ReducedElements(node.in.data, node.out.reduced, DimOperation::kAdd);
}

}  // namespace tenon::ops
