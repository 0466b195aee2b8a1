#include "ops/random/cpu_distributions.h"
#include "ops/random/random_uniform_like_op.h"

namespace tenon::ops {

using RandomUniformLikeCpu = UniformKernel<RandomUniformLikeOp>;

}  // namespace tenon::ops
