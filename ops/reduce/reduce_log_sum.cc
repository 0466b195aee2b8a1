#include "ops/reduce/reduce_log_sum_op.h"
#include "ops/reduce/reduced_shape.h"

namespace tenon::ops {

Status InferReduceLogSum(const Infer<ReduceLogSumOp>& node) {
  return InferReduction(node);
}

}  // namespace tenon::ops
