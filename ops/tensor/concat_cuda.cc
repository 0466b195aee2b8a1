#include "ops/cuda/copies.h"
#include "ops/tensor/concat_kernel.h"
#include "ops/tensor/concat_op.h"

namespace tenon::ops {

using ConcatCuda = ConcatKernel<cuda::Copies>;

}  // namespace tenon::ops
