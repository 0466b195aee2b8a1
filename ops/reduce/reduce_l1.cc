#include "ops/reduce/reduce_l1_op.h"
#include "ops/reduce/reduced_shape.h"

namespace tenon::ops {

Status InferReduceL1(const Infer<ReduceL1Op>& node) {
  return InferReduction(node);
}

}  // namespace tenon::ops
