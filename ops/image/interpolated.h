// How elements of any type take part in interpolation.

#ifndef TENON_OPS_IMAGE_INTERPOLATED_H_
#define TENON_OPS_IMAGE_INTERPOLATED_H_

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "ops/shared/filter.h"
#include "runtime/element_type.h"

namespace tenon::ops {

// The filter for a `mode` attribute.
template <typename Mode>
Filter::Kind FilterKindOf(Mode mode) {
  return mode == Mode::kNearest  ? Filter::Kind::kNearest
         : mode == Mode::kLinear ? Filter::Kind::kLinear
                                 : Filter::Kind::kCubic;
}

// The real numbers in an element, which are interpolated each on its own.
template <typename T>
struct PartsOf {
  using Part = T;
  static constexpr int64_t kCount = 1;
};
template <typename T>
struct PartsOf<Complex<T>> {
  using Part = T;
  static constexpr int64_t kCount = 2;
};

// A whole number as the closest value of an integer type or bool. NaN gives 0.
template <typename T>
T Saturate(double whole) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(whole)) return 0;
  if (whole <= static_cast<double>(Limits::min())) return Limits::min();
  if (whole >= static_cast<double>(Limits::max())) return Limits::max();
  return static_cast<T>(whole);
}

}  // namespace tenon::ops

#endif  // TENON_OPS_IMAGE_INTERPOLATED_H_
