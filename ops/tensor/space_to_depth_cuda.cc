#include "ops/cuda/copies.h"
#include "ops/tensor/space_to_depth_kernel.h"
#include "ops/tensor/space_to_depth_op.h"

namespace tenon::ops {

using SpaceToDepthCuda = SpaceToDepthKernel<cuda::Copies>;

}  // namespace tenon::ops
