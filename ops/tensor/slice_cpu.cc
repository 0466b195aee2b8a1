#include "ops/cpu/copy/copies.h"
#include "ops/tensor/slice_kernel.h"
#include "ops/tensor/slice_op.h"

namespace tenon::ops {

using SliceCpu = SliceKernel<cpu::Copies>;

}  // namespace tenon::ops
