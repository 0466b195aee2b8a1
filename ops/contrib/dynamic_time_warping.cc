#include "ops/contrib/dynamic_time_warping_op.h"

namespace tenon::ops {

Status InferDynamicTimeWarping(const Infer<DynamicTimeWarpingOp>& node) {
  const Dims& x = node.in.input.dims();
  if (x.size() == 3 && Conflict(x[0], 1))
    return Invalid("it takes one matrix, not ", x);
  node.out.output.shape = {2, Dim::Unknown()};
  return Ok();
}

}  // namespace tenon::ops
