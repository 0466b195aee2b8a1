#include "ops/cpu/copy/copies.h"
#include "ops/tensor/expand_kernel.h"
#include "ops/tensor/expand_op.h"

namespace tenon::ops {

using ExpandCpu = ExpandKernel<cpu::Copies>;

}  // namespace tenon::ops
