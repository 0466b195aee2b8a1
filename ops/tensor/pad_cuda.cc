#include "ops/cuda/copies.h"
#include "ops/tensor/pad_kernel.h"
#include "ops/tensor/pad_op.h"

namespace tenon::ops {

using PadCuda = PadKernel<cuda::Copies>;

}  // namespace tenon::ops
