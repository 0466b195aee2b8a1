#include "ops/cpu/copy/copies.h"
#include "ops/tensor/center_crop_pad_kernel.h"
#include "ops/tensor/center_crop_pad_op.h"

namespace tenon::ops {

using CenterCropPadCpu = CenterCropPadKernel<cpu::Copies>;

}  // namespace tenon::ops
