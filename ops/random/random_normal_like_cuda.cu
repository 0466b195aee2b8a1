#include "ops/random/cuda_draws.h"

namespace tenon::ops {

using RandomNormalLikeCuda = CudaNormalKernel<RandomNormalLikeOp>;

}  // namespace tenon::ops
