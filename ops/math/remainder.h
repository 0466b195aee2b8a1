// The two remainders of a division. An integer divisor is not 0.

#ifndef TENON_OPS_MATH_REMAINDER_H_
#define TENON_OPS_MATH_REMAINDER_H_

#include <cmath>
#include <concepts>
#include <type_traits>

#include "ops/shared/host_device.h"

namespace tenon::ops {

template <typename T>
TENON_HOST_DEVICE T WithSignOfDividend(T a, T b) {
  // The quotient of the lowest integer and -1 overflows, and `%` with it.
  return std::is_signed_v<T> && b == static_cast<T>(-1) ? 0 : a % b;
}

template <typename T>
TENON_HOST_DEVICE T WithSignOfDivisor(T a, T b) {
  const T remainder = WithSignOfDividend(a, b);
  return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b
                                                      : remainder;
}

// Gives the result of std::fmod the sign of the divisor.
template <std::floating_point T>
TENON_HOST_DEVICE T TowardsDivisor(T remainder, T b) {
  if (remainder == 0) return std::copysign(remainder, b);
  return (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

}  // namespace tenon::ops

#endif  // TENON_OPS_MATH_REMAINDER_H_
