#include "ops/random/cuda_draws.h"

namespace tenon::ops {

using RandomUniformLikeCuda = CudaUniformKernel<RandomUniformLikeOp>;

}  // namespace tenon::ops
