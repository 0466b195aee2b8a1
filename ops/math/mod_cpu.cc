#include <cmath>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "ops/core/kernel.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/mod_op.h"
#include "ops/math/remainder.h"
#include "ops/shared/wrapping.h"

namespace tenon::ops {

template <typename T>
struct ModCpu : BinaryKernel {
  Status Run(const Call<ModOp>& call, const Plan& plan) const {
    if (HasZero(call.in.b.values<T>())) {
      return Invalid("integer division by zero");
    }
    if (call.op.fmod) {
      return RunBinary<T>(call, plan,
                          [](T a, T b) { return WithSignOfDividend(a, b); });
    }
    return RunBinary<T>(call, plan,
                        [](T a, T b) { return WithSignOfDivisor(a, b); });
  }
};

template <std::floating_point T>
struct ModCpu<T> : BinaryKernel {
  // Inlined, it would be computed whether or not it is needed.
  [[gnu::noinline]] static T AnyRemainder(T a, T b) { return std::fmod(a, b); }

  static T Remainder(T a, T b) {
    if constexpr (std::is_same_v<T, float>) {
      // Below this bound, the whole part and the difference are both exact.
      const double quotient = double{a} / b;
      if (std::abs(quotient) < 0x1p28 && std::isfinite(b)) [[likely]] {
        return std::copysign(a - static_cast<int32_t>(quotient) * double{b}, a);
      }
    }
    return AnyRemainder(a, b);
  }

  Status Run(const Call<ModOp>& call, const Plan& plan) const {
    if (call.op.fmod) {
      return RunBinary<T>(call, plan, [](T a, T b) { return Remainder(a, b); });
    }
    return RunBinary<T>(call, plan, [](T a, T b) {
      return TowardsDivisor(Remainder(a, b), b);
    });
  }
};

}  // namespace tenon::ops
