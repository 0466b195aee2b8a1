#include "ops/random/cuda_draws.h"
#include "ops/random/random_normal_like_op.h"

namespace tenon::ops {

using RandomNormalLikeCuda = CudaNormalKernel<RandomNormalLikeOp>;

}  // namespace tenon::ops
