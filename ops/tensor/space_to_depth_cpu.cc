#include "ops/cpu/copy/copies.h"
#include "ops/tensor/space_to_depth_kernel.h"
#include "ops/tensor/space_to_depth_op.h"

namespace tenon::ops {

using SpaceToDepthCpu = SpaceToDepthKernel<cpu::Copies>;

}  // namespace tenon::ops
