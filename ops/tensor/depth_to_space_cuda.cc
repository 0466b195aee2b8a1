#include "ops/cuda/copies.h"
#include "ops/tensor/depth_to_space_kernel.h"
#include "ops/tensor/depth_to_space_op.h"

namespace tenon::ops {

using DepthToSpaceCuda = DepthToSpaceKernel<cuda::Copies>;

}  // namespace tenon::ops
