#include "ops/random/like_input.h"
#include "ops/random/random_uniform_like_op.h"

namespace tenon::ops {

Status InferRandomUniformLike(const Infer<RandomUniformLikeOp>& node) {
  return InferLikeInput(node);
}

}  // namespace tenon::ops
