#include "ops/cpu/copy/copies.h"
#include "ops/tensor/split_kernel.h"

namespace tenon::ops {

using SplitCpu = SplitKernel<cpu::Copies>;

}  // namespace tenon::ops
