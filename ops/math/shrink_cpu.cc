#include <cmath>
#include <cstdint>
#include <type_traits>

#include "ops/core/kernel.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/shrink_op.h"

namespace tenon::ops {

template <typename T>
struct ShrinkCpu {
  // Holds every value of T exactly.
  using Real = std::conditional_t<std::is_integral_v<T>, long double, T>;

  static T FromReal(Real value) {
    if constexpr (std::is_integral_v<T>) {
      if (!std::isfinite(value)) return 0;
      const auto magnitude =
          static_cast<uint64_t>(std::fmod(std::abs(value), Real{0x1p64}));
      return static_cast<T>(value < 0 ? -magnitude : magnitude);
    } else {
      return value;
    }
  }

  Status Run(const Call<ShrinkOp>& call) const {
    const Real bias = call.op.bias;
    const Real lambd = call.op.lambd;
    return RunUnary<T>(call, [=](T x) {
      return FromReal(x < -lambd ? x + bias : x > lambd ? x - bias : 0);
    });
  }
};

}  // namespace tenon::ops
