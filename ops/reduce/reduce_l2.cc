#include "ops/reduce/reduce_l2_op.h"
#include "ops/reduce/reduced_shape.h"

namespace tenon::ops {

Status InferReduceL2(const Infer<ReduceL2Op>& node) {
  return InferReduction(node);
}

}  // namespace tenon::ops
