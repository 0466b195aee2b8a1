#include "ops/reduce/reduce_sum_op.h"
#include "ops/reduce/reduced_shape.h"

namespace tenon::ops {

Status InferReduceSum(const Infer<ReduceSumOp>& node) {
  return InferReduction(node);
}

}  // namespace tenon::ops
