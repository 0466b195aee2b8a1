#include "ops/cuda/copies.h"
#include "ops/tensor/slice_kernel.h"
#include "ops/tensor/slice_op.h"

namespace tenon::ops {

using SliceCuda = SliceKernel<cuda::Copies>;

}  // namespace tenon::ops
