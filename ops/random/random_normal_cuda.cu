#include "ops/random/cuda_draws.h"
#include "ops/random/random_normal_op.h"

namespace tenon::ops {

using RandomNormalCuda = CudaNormalKernel<RandomNormalOp>;

}  // namespace tenon::ops
