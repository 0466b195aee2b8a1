#include <type_traits>
#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/map.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/pow_op.h"
#include "ops/math/power.h"

namespace tenon::ops {

template <typename T>
struct PowCpu : BinaryKernel {
  template <typename Exponent>
  static Status Raise(const Call<PowOp>& call, const Plan& plan) {
    const Exponent* y = call.in.y.data<Exponent>();
    if constexpr (std::is_same_v<T, float>) {
      // Variances and the tanh form of GELU are exported with these.
      if (call.in.y.size() == 1 && *y == 2)
        return RunUnary<T>(call, [](T x) { return x * x; });
      if (call.in.y.size() == 1 && *y == 3)
        return RunUnary<T>(call, [](T x) { return x * x * x; });
    }
    cpu::Map(plan, call.in.x.data<T>(), y, call.out.z.mutable_data<T>(),
             call.pool,
             [](T base, Exponent exponent) { return Power(base, exponent); });
    return Ok();
  }

  Status Run(const Call<PowOp>& call, const Plan& plan) const {
    switch (call.in.y.type()) {
      case ElementType::kInt8:
        return Raise<int8_t>(call, plan);
      case ElementType::kInt16:
        return Raise<int16_t>(call, plan);
      case ElementType::kInt32:
        return Raise<int32_t>(call, plan);
      case ElementType::kInt64:
        return Raise<int64_t>(call, plan);
      case ElementType::kUint8:
        return Raise<uint8_t>(call, plan);
      case ElementType::kUint16:
        return Raise<uint16_t>(call, plan);
      case ElementType::kUint32:
        return Raise<uint32_t>(call, plan);
      case ElementType::kUint64:
        return Raise<uint64_t>(call, plan);
      case ElementType::kFloat64:
        return Raise<double>(call, plan);
      default:
        return Raise<float>(call, plan);
    }
  }
};

}  // namespace tenon::ops
