#include "ops/random/cuda_draws.h"
#include "ops/random/random_uniform_like_op.h"

namespace tenon::ops {

using RandomUniformLikeCuda = CudaUniformKernel<RandomUniformLikeOp>;

}  // namespace tenon::ops
