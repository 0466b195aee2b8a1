// Scalar maxima and minima, and the values that are neutral for them.

#ifndef TENON_OPS_SHARED_EXTREMES_H_
#define TENON_OPS_SHARED_EXTREMES_H_

#include <cmath>
#include <limits>
#include "ops/shared/host_device.h"

namespace tenon {

template <typename T>
inline constexpr T kHighest =
    std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity()
                                         : std::numeric_limits<T>::max();
template <typename T>
inline constexpr T kLowest =
    std::numeric_limits<T>::has_infinity ? -std::numeric_limits<T>::infinity()
                                         : std::numeric_limits<T>::min();

struct MaxKeepingNan {
  template <typename T>
  TENON_HOST_DEVICE T operator()(T a, T b) const {
    return b > a || std::isnan(b) ? b : a;
  }
};

struct MinKeepingNan {
  template <typename T>
  TENON_HOST_DEVICE T operator()(T a, T b) const {
    return b < a || std::isnan(b) ? b : a;
  }
};

}  // namespace tenon

#endif  // TENON_OPS_SHARED_EXTREMES_H_
