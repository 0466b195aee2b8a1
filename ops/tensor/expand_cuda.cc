#include "ops/cuda/copies.h"
#include "ops/tensor/expand_kernel.h"
#include "ops/tensor/expand_op.h"

namespace tenon::ops {

using ExpandCuda = ExpandKernel<cuda::Copies>;

}  // namespace tenon::ops
