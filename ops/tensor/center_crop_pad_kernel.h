// CenterCropPad's kernel, over any backend's copies.

#ifndef TENON_OPS_TENSOR_CENTER_CROP_PAD_KERNEL_H_
#define TENON_OPS_TENSOR_CENTER_CROP_PAD_KERNEL_H_

#include "ops/core/kernel.h"
#include "ops/shared/pad_mode.h"
#include "ops/tensor/center_crop_pad_op.h"

namespace tenon::ops {

template <typename Copies>
struct CenterCropPadKernel {
  using Plan = Copies::Padded;

  Result<Plan> Reshape(const Call<CenterCropPadOp>& call) const {
    const Shape& input = call.in.input_data.shape();
    const Shape& output = call.out.output_data.shape();
    Shape origin;
    for (size_t axis = 0; axis < input.size(); ++axis) {
      origin.push_back((output[axis] - input[axis]) / 2);
    }
    return Plan(input, output, origin, PadMode::kConstant,
                SizeOf(call.in.input_data.type()));
  }

  Status Run(const Call<CenterCropPadOp>& call, const Plan& plan) const {
    return Copies::Run(call, plan, call.in.input_data.raw(), /*value=*/nullptr,
                       call.out.output_data.mutable_raw());
  }
};

}  // namespace tenon::ops

#endif  // TENON_OPS_TENSOR_CENTER_CROP_PAD_KERNEL_H_
