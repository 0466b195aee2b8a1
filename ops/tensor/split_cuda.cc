#include "ops/cuda/copies.h"
#include "ops/tensor/split_kernel.h"
#include "ops/tensor/split_op.h"

namespace tenon::ops {

using SplitCuda = SplitKernel<cuda::Copies>;

}  // namespace tenon::ops
