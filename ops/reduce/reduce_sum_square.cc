#include "ops/reduce/reduce_sum_square_op.h"
#include "ops/reduce/reduced_shape.h"

namespace tenon::ops {

Status InferReduceSumSquare(const Infer<ReduceSumSquareOp>& node) {
  return InferReduction(node);
}

}  // namespace tenon::ops
