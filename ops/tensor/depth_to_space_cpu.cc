#include "ops/cpu/copy/copies.h"
#include "ops/tensor/depth_to_space_kernel.h"
#include "ops/tensor/depth_to_space_op.h"

namespace tenon::ops {

using DepthToSpaceCpu = DepthToSpaceKernel<cpu::Copies>;

}  // namespace tenon::ops
