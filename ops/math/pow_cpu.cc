#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/map.h"
#include "ops/cpu/elementwise/wrapping.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/pow_op.h"

namespace tenon::ops {
namespace {

template <std::integral T>
T WholePower(T base, uint64_t exponent) {
  T power = 1;
  for (; exponent != 0; exponent /= 2) {
    if (exponent % 2 == 1) power = cpu::WrappingMultiply(power, base);
    base = cpu::WrappingMultiply(base, base);
  }
  return power;
}

template <std::integral T, std::integral Exponent>
T Power(T base, Exponent exponent) {
  const bool is_fraction =
      std::cmp_less(exponent, 0) && base != 1 && base != -1;
  return is_fraction ? 0 : WholePower(base, static_cast<uint64_t>(exponent));
}

template <std::integral T, std::floating_point Exponent>
T Power(T base, Exponent exponent) {
  if (std::abs(exponent) < 0x1p63 && exponent == std::trunc(exponent)) {
    return Power(base, static_cast<int64_t>(exponent));
  }
  using Limits = std::numeric_limits<T>;
  const double power = std::pow(static_cast<double>(base), exponent);
  if (power >= static_cast<double>(Limits::max())) return Limits::max();
  return std::isnan(power) ? 0 : static_cast<T>(power);
}

template <std::floating_point T, std::integral Exponent>
T Power(T base, Exponent exponent) {
  // A large exponent loses its parity as a float64.
  const auto magnitude = static_cast<T>(std::pow(std::abs(base), exponent));
  return exponent % 2 == 0 ? magnitude : std::copysign(magnitude, base);
}

template <std::floating_point T, std::floating_point Exponent>
T Power(T base, Exponent exponent) {
  return static_cast<T>(std::pow(base, exponent));
}

}  // namespace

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
