#include "ops/random/cpu_distributions.h"
#include "ops/random/random_normal_like_op.h"

namespace tenon::ops {

using RandomNormalLikeCpu = NormalKernel<RandomNormalLikeOp>;

}  // namespace tenon::ops
