#include "ops/reduce/reduce_log_sum_exp_op.h"
#include "ops/reduce/reduced_shape.h"

namespace tenon::ops {

Status InferReduceLogSumExp(const Infer<ReduceLogSumExpOp>& node) {
  return InferReduction(node);
}

}  // namespace tenon::ops
