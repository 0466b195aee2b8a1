#include <algorithm>
#include <cmath>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cpu/quantized/quantize.h"
#include "ops/cpu/reduce/reduce.h"
#include "ops/quant/dynamic_quantize_linear_op.h"

namespace tenon::ops {

struct DynamicQuantizeLinearCpu {
  using Plan = cpu::Reduction;

  Result<Plan> Reshape(const Call<DynamicQuantizeLinearOp>& call) const {
    return Plan(Shape{call.in.x.size()}, Shape{0});
  }

  Status Run(const Call<DynamicQuantizeLinearOp>& call,
             const Plan& plan) const {
    constexpr float kSteps = 255;
    const Tensor& x = call.in.x;
    float low, high;
    cpu::ReduceMin(plan, x.data<float>(), &low, call.pool);
    cpu::ReduceMax(plan, x.data<float>(), &high, call.pool);
    low = std::min(low, 0.0F);
    high = std::max(high, 0.0F);

    const float scale = high == low ? 1 : (high - low) / kSteps;
    // Unlike std::clamp, these turn NaN into a number.
    const float zero_point =
        std::nearbyint(std::fmin(std::fmax(-low / scale, 0.0F), kSteps));
    *call.out.y_scale.mutable_data<float>() = scale;
    *call.out.y_zero_point.mutable_data<uint8_t>() = zero_point;
    cpu::Quantize<float>(
        {cpu::Granularity::PerTensor(x.size()), &scale, &zero_point}, x.type(),
        x.raw(), ElementType::kUint8, call.out.y.mutable_raw(), {}, call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
