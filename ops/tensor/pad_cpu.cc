#include "ops/cpu/copy/copies.h"
#include "ops/tensor/pad_kernel.h"
#include "ops/tensor/pad_op.h"

namespace tenon::ops {

using PadCpu = PadKernel<cpu::Copies>;

}  // namespace tenon::ops
