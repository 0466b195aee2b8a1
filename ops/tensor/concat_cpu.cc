#include "ops/cpu/copy/copies.h"
#include "ops/tensor/concat_kernel.h"

namespace tenon::ops {

using ConcatCpu = ConcatKernel<cpu::Copies>;

}  // namespace tenon::ops
