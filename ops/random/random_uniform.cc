#include "ops/random/random_uniform_op.h"

namespace tenon::ops {

Status InferRandomUniform(const Infer<RandomUniformOp>& node) {
  node.out.output.shape = ToDims(node.op.shape);
  return Ok();
}

}  // namespace tenon::ops
