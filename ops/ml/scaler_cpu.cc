#include <type_traits>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/map.h"
#include "ops/ml/samples.h"
#include "ops/ml/scaler_op.h"

namespace tenon::ops {

template <typename T>
struct ScalerCpu {
  using Plan = cpu::Broadcast;
  // A large integer keeps its low bits until the offset is gone.
  using Real = std::conditional_t<std::is_integral_v<T>, double, T>;

  Result<Plan> Reshape(const Call<ScalerOp>& call) const {
    const Shape& shape = call.in.x.shape();
    return Plan(shape, {shape, PerFeatureShape(call.op.offset.size()),
                        PerFeatureShape(call.op.scale.size())});
  }

  Status Run(const Call<ScalerOp>& call, const Plan& plan) const {
    cpu::Map(plan, call.in.x.data<T>(), call.op.offset.data(),
             call.op.scale.data(), call.out.y.mutable_data<float>(), call.pool,
             [](Real x, Real offset, Real scale) -> float {
               return (x - offset) * scale;
             });
    return Ok();
  }
};

}  // namespace tenon::ops
