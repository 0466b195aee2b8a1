#include "ops/random/cuda_draws.h"
#include "ops/random/random_uniform_op.h"

namespace tenon::ops {

using RandomUniformCuda = CudaUniformKernel<RandomUniformOp>;

}  // namespace tenon::ops
