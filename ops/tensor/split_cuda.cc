#include "ops/cuda/copies.h"
#include "ops/tensor/split_kernel.h"

namespace tenon::ops {

using SplitCuda = SplitKernel<cuda::Copies>;

}  // namespace tenon::ops
