#include "ops/random/multinomial_op.h"

namespace tenon::ops {

Status InferMultinomial(const Infer<MultinomialOp>& node) {
  node.out.output.shape = Dims{node.in.input.dims()[0], node.op.sample_size};
  return Ok();
}

}  // namespace tenon::ops
