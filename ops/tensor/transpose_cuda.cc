#include "ops/cuda/copies.h"
#include "ops/tensor/transpose_kernel.h"

namespace tenon::ops {

using TransposeCuda = TransposeKernel<cuda::Copies>;

}  // namespace tenon::ops
