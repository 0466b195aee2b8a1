#include "ops/cpu/copy/copies.h"
#include "ops/tensor/move_axis_kernel.h"
#include "ops/tensor/move_axis_op.h"

namespace tenon::ops {

using MoveAxisCpu = MoveAxisKernel<cpu::Copies>;

}  // namespace tenon::ops
