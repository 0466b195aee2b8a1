#include "ops/reduce/reduce_mean_op.h"
#include "ops/reduce/reduced_shape.h"

namespace tenon::ops {

Status InferReduceMean(const Infer<ReduceMeanOp>& node) {
  return InferReduction(node);
}

}  // namespace tenon::ops
