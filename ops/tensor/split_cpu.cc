#include "ops/cpu/copy/copies.h"
#include "ops/tensor/split_kernel.h"
#include "ops/tensor/split_op.h"

namespace tenon::ops {

using SplitCpu = SplitKernel<cpu::Copies>;

}  // namespace tenon::ops
