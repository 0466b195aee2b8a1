// Scalar arithmetic in which integers wrap around, as they do in NumPy, where
// C++ would leave the result undefined. Floats behave as usual.

#ifndef TENON_OPS_SHARED_WRAPPING_H_
#define TENON_OPS_SHARED_WRAPPING_H_

#include <span>
#include <type_traits>
#include "ops/shared/host_device.h"

namespace tenon {

// The value in a type whose arithmetic cannot overflow. That has to be at least
// as wide as int, or the operands would be promoted back to a signed type.
template <typename T>
TENON_HOST_DEVICE constexpr auto Modular(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<std::make_unsigned_t<decltype(+value)>>(value);
  } else {
    return value;
  }
}

template <typename T>
TENON_HOST_DEVICE constexpr T WrappingAdd(T a, T b) {
  return static_cast<T>(Modular(a) + Modular(b));
}

template <typename T>
TENON_HOST_DEVICE constexpr T WrappingSubtract(T a, T b) {
  return static_cast<T>(Modular(a) - Modular(b));
}

template <typename T>
TENON_HOST_DEVICE constexpr T WrappingMultiply(T a, T b) {
  return static_cast<T>(Modular(a) * Modular(b));
}

template <typename T>
TENON_HOST_DEVICE constexpr T WrappingNegate(T a) {
  return static_cast<T>(-Modular(a));
}

// Integers round towards zero, and give 0 for a divisor of 0.
template <typename T>
TENON_HOST_DEVICE constexpr T WrappingDivide(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    if (b == 0) return 0;
    if (std::is_signed_v<T> && b == static_cast<T>(-1))
      return WrappingNegate(a);
    // This is exact, and unlike the division of integers it has vectors.
    if constexpr (sizeof(T) <= 4)
      return static_cast<T>(static_cast<double>(a) / b);
  }
  return static_cast<T>(a / b);
}

template <typename T>
bool HasZero(std::span<const T> divisors) {
  // With no early exit and a flag as wide as the elements, it is vectorised.
  T found = 0;
  for (const T divisor : divisors) found |= divisor == 0;
  return found != 0;
}

}  // namespace tenon

#endif  // TENON_OPS_SHARED_WRAPPING_H_
