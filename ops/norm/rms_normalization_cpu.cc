#include <type_traits>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/map.h"
#include "ops/norm/cpu_row_normalizer.h"
#include "ops/norm/rms_normalization_op.h"

namespace tenon::ops {

template <typename T>
struct RMSNormalizationCpu {
  using Plan = RowNormalizer;

  Result<Plan> Reshape(const Call<RMSNormalizationOp>& call) const {
    return Plan(call.in.x.shape(), call.op.axis, call.in.scale,
                /*bias=*/nullptr);
  }

  // X in the type of Y. If it has the other one, it is converted into Y.
  static const T* Input(const Call<RMSNormalizationOp>& call) {
    const Tensor& x = call.in.x;
    if (x.type() == kElementTypeOf<T>) return x.data<T>();
    using Other = std::conditional_t<std::is_same_v<T, float>, double, float>;
    T* y = call.out.y.mutable_data<T>();
    cpu::Map(x.data<Other>(), y, x.size(), call.pool,
             [](Other value) { return static_cast<T>(value); });
    return y;
  }

  Status Run(const Call<RMSNormalizationOp>& call, const Plan& plan) const {
    plan.Run<T>({.epsilon = call.op.epsilon,
                 .input = Input(call),
                 .output = call.out.y.mutable_data<T>(),
                 .scale = call.in.scale.data<T>(),
                 .subtracts_mean = false},
                call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
