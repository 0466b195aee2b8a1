// The type in which integers meet fractions, roots and logarithms, and the way
// back.

#ifndef TENON_OPS_SHARED_REAL_H_
#define TENON_OPS_SHARED_REAL_H_

#include <cmath>
#include <limits>
#include <type_traits>
#include "ops/shared/host_device.h"

namespace tenon {

// A float64 would lose the low bits of large integers.
template <typename T>
using Real = std::conditional_t<std::is_integral_v<T>, long double, double>;

// Integers round towards zero and saturate, and take NaN as 0.
template <typename T>
TENON_HOST_DEVICE T FromReal(Real<T> value) {
  if constexpr (std::is_integral_v<T>) {
    using Limits = std::numeric_limits<T>;
    if (std::isnan(value)) return 0;
    if (value <= static_cast<Real<T>>(Limits::min())) return Limits::min();
    if (value >= static_cast<Real<T>>(Limits::max())) return Limits::max();
  }
  return static_cast<T>(value);
}

}  // namespace tenon

#endif  // TENON_OPS_SHARED_REAL_H_
