// Scalar maxima and minima, and the values that are neutral for them.

#ifndef TENON_OPS_CPU_ELEMENTWISE_EXTREMES_H_
#define TENON_OPS_CPU_ELEMENTWISE_EXTREMES_H_

#include <cmath>
#include <limits>

namespace tenon::cpu {

template <typename T>
inline constexpr T kHighest =
    std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity()
                                         : std::numeric_limits<T>::max();
template <typename T>
inline constexpr T kLowest =
    std::numeric_limits<T>::has_infinity ? -std::numeric_limits<T>::infinity()
                                         : std::numeric_limits<T>::min();

inline constexpr auto kMaxKeepingNan = []<typename T>(T a, T b) {
  return b > a || std::isnan(b) ? b : a;
};
inline constexpr auto kMinKeepingNan = []<typename T>(T a, T b) {
  return b < a || std::isnan(b) ? b : a;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_ELEMENTWISE_EXTREMES_H_
