#include "ops/core/kernel.h"
#include "ops/cpu/quantized/quantize.h"
#include "ops/quant/cpu_granularity.h"
#include "ops/quant/dequantize_linear_op.h"

namespace tenon::ops {

struct DequantizeLinearCpu {
  using Plan = GranularityPlan;

  Result<Plan> Reshape(const Call<DequantizeLinearOp>& call) const {
    return Plan(call.in.x, call.in.x_scale, call.op.axis, call.op.block_size,
                sizeof(float));
  }

  Status Run(const Call<DequantizeLinearOp>& call, const Plan& plan) const {
    cpu::Dequantize(
        plan.Read<float>(call.in.x_scale, call.in.x_zero_point, call),
        call.in.x.type(), call.in.x.raw(), call.out.y.type(),
        call.out.y.mutable_raw(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
