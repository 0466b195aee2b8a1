#include "ops/random/random_normal_op.h"

namespace tenon::ops {

Status InferRandomNormal(const Infer<RandomNormalOp>& node) {
  node.out.output.shape = ToDims(node.op.shape);
  return Ok();
}

}  // namespace tenon::ops
