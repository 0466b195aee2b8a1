#include "ops/random/cuda_draws.h"

namespace tenon::ops {

using RandomNormalCuda = CudaNormalKernel<RandomNormalOp>;

}  // namespace tenon::ops
