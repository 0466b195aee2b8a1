#include "ops/random/bernoulli_op.h"
#include "ops/random/like_input.h"

namespace tenon::ops {

Status InferBernoulli(const Infer<BernoulliOp>& node) {
  return InferLikeInput(node);
}

}  // namespace tenon::ops
