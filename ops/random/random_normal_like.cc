#include "ops/random/like_input.h"
#include "ops/random/random_normal_like_op.h"

namespace tenon::ops {

Status InferRandomNormalLike(const Infer<RandomNormalLikeOp>& node) {
  return InferLikeInput(node);
}

}  // namespace tenon::ops
