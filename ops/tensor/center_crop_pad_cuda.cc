#include "ops/cuda/copies.h"
#include "ops/tensor/center_crop_pad_kernel.h"
#include "ops/tensor/center_crop_pad_op.h"

namespace tenon::ops {

using CenterCropPadCuda = CenterCropPadKernel<cuda::Copies>;

}  // namespace tenon::ops
