#include "ops/random/cuda_draws.h"

namespace tenon::ops {

using RandomUniformCuda = CudaUniformKernel<RandomUniformOp>;

}  // namespace tenon::ops
