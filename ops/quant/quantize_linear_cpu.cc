#include "ops/core/kernel.h"
#include "ops/cpu/quantized/quantize.h"
#include "ops/quant/cpu_granularity.h"
#include "ops/quant/quantize_linear_op.h"

namespace tenon::ops {

struct QuantizeLinearCpu {
  using Plan = GranularityPlan;

  static ElementType Precision(const Call<QuantizeLinearOp>& call) {
    return call.op.precision != 0 ? static_cast<ElementType>(call.op.precision)
                                  : call.in.y_scale.type();
  }

  // Only float64 holds every int32.
  static bool NeedsFloat64(const Call<QuantizeLinearOp>& call) {
    return Precision(call) == ElementType::kFloat64 ||
           Precision(call) == ElementType::kInt32;
  }

  template <typename Real>
  static void Quantize(const Call<QuantizeLinearOp>& call, const Plan& plan) {
    // A division by a power of two is exact.
    const ElementType precision = Precision(call) == ElementType::kFloat8E8M0
                                      ? ElementType::kFloat32
                                      : Precision(call);
    cpu::Quantize(plan.Read<Real>(call.in.y_scale, call.in.y_zero_point, call),
                  call.in.x.type(), call.in.x.raw(), call.out.y.type(),
                  call.out.y.mutable_raw(), {precision, call.op.saturate},
                  call.pool);
  }

  Result<Plan> Reshape(const Call<QuantizeLinearOp>& call) const {
    return Plan(call.in.x, call.in.y_scale, call.op.axis, call.op.block_size,
                NeedsFloat64(call) ? sizeof(double) : sizeof(float));
  }

  Status Run(const Call<QuantizeLinearOp>& call, const Plan& plan) const {
    NeedsFloat64(call) ? Quantize<double>(call, plan)
                       : Quantize<float>(call, plan);
    return Ok();
  }
};

}  // namespace tenon::ops
