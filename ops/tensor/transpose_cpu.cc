#include "ops/cpu/copy/copies.h"
#include "ops/tensor/transpose_kernel.h"
#include "ops/tensor/transpose_op.h"

namespace tenon::ops {

using TransposeCpu = TransposeKernel<cpu::Copies>;

}  // namespace tenon::ops
