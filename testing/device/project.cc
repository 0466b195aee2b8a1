#include "testing/device/project_op.h"

namespace tenon::ops {

Status InferProject(const Infer<ProjectOp>& node) {
  const Dims& weights = node.in.weights.dims();
  if (Conflict(node.in.x.dims()[0], weights[0])) {
    return Invalid("cannot multiply ", node.in.x.dims(), " by ", weights);
  }
  node.out.y.shape = Dims{weights[1]};
  return Ok();
}

}  // namespace tenon::ops
