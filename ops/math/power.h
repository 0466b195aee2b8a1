// One number to the power of another, for each kind of base and exponent.

#ifndef TENON_OPS_MATH_POWER_H_
#define TENON_OPS_MATH_POWER_H_

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <utility>

#include "ops/shared/host_device.h"
#include "ops/shared/wrapping.h"

namespace tenon::ops {

template <std::integral T>
TENON_HOST_DEVICE T WholePower(T base, uint64_t exponent) {
  T power = 1;
  for (; exponent != 0; exponent /= 2) {
    if (exponent % 2 == 1) power = WrappingMultiply(power, base);
    base = WrappingMultiply(base, base);
  }
  return power;
}

template <std::integral T, std::integral Exponent>
TENON_HOST_DEVICE T Power(T base, Exponent exponent) {
  const bool is_fraction =
      std::cmp_less(exponent, 0) && base != 1 && base != -1;
  return is_fraction ? 0 : WholePower(base, static_cast<uint64_t>(exponent));
}

template <std::integral T, std::floating_point Exponent>
TENON_HOST_DEVICE T Power(T base, Exponent exponent) {
  if (std::abs(exponent) < 0x1p63 && exponent == std::trunc(exponent)) {
    return Power(base, static_cast<int64_t>(exponent));
  }
  using Limits = std::numeric_limits<T>;
  const double power = std::pow(static_cast<double>(base), double{exponent});
  if (power >= static_cast<double>(Limits::max())) return Limits::max();
  return std::isnan(power) ? 0 : static_cast<T>(power);
}

template <std::floating_point T, std::integral Exponent>
TENON_HOST_DEVICE T Power(T base, Exponent exponent) {
  // A large exponent loses its parity as a float64.
  const auto magnitude = static_cast<T>(
      std::pow(double{std::abs(base)}, static_cast<double>(exponent)));
  return exponent % 2 == 0 ? magnitude : std::copysign(magnitude, base);
}

template <std::floating_point T, std::floating_point Exponent>
TENON_HOST_DEVICE T Power(T base, Exponent exponent) {
  using Both = decltype(base * exponent);
  return static_cast<T>(std::pow(Both{base}, Both{exponent}));
}

}  // namespace tenon::ops

#endif  // TENON_OPS_MATH_POWER_H_
