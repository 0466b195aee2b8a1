#include "ops/core/kernel.h"
#include "ops/cpu/copy/padded_copy.h"
#include "ops/tensor/center_crop_pad_op.h"

namespace tenon::ops {

struct CenterCropPadCpu {
  using Plan = cpu::PaddedCopy;

  Result<Plan> Reshape(const Call<CenterCropPadOp>& call) const {
    const Shape& input = call.in.input_data.shape();
    const Shape& output = call.out.output_data.shape();
    Shape origin;
    for (size_t axis = 0; axis < input.size(); ++axis) {
      origin.push_back((output[axis] - input[axis]) / 2);
    }
    return Plan(input, output, origin, cpu::PadMode::kConstant,
                SizeOf(call.in.input_data.type()));
  }

  Status Run(const Call<CenterCropPadOp>& call, const Plan& plan) const {
    plan.Run(call.in.input_data.raw(), /*value=*/nullptr,
             call.out.output_data.mutable_raw(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
