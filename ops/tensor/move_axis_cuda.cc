#include "ops/cuda/copies.h"
#include "ops/tensor/move_axis_kernel.h"
#include "ops/tensor/move_axis_op.h"

namespace tenon::ops {

using MoveAxisCuda = MoveAxisKernel<cuda::Copies>;

}  // namespace tenon::ops
