#include "ops/cpu/copy/copies.h"
#include "ops/tensor/concat_kernel.h"
#include "ops/tensor/concat_op.h"

namespace tenon::ops {

using ConcatCpu = ConcatKernel<cpu::Copies>;

}  // namespace tenon::ops
