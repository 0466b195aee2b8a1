#include "ops/math/cum_sum_op.h"
#include "ops/math/cumulative_relation.h"

namespace tenon::ops {

Status InferCumSum(const Infer<CumSumOp>& node) {
  return InferCumulative(node, node.in.x, node.in.axis);
}

}  // namespace tenon::ops
