#include "ops/cuda/copies.h"
#include "ops/tensor/transpose_kernel.h"
#include "ops/tensor/transpose_op.h"

namespace tenon::ops {

using TransposeCuda = TransposeKernel<cuda::Copies>;

}  // namespace tenon::ops
