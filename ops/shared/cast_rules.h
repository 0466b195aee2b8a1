// How ONNX's Cast converts one number.
//
// - To a float: rounds once, to nearest even.
// - Integer to integer: keeps the low bits.
// - Float to integer: rounds towards zero. Where the standard leaves the result
//   undefined, NaN gives 0, and other values saturate to int32 (to 64 bits if
//   the target does not fit in that) and then keep the low bits.
// - To bool: false for zeros only.

#ifndef TENON_OPS_SHARED_CAST_RULES_H_
#define TENON_OPS_SHARED_CAST_RULES_H_

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "ops/shared/host_device.h"
#include "ops/shared/narrow_float.h"

namespace tenon {

struct ConvertOptions {
  // Whether the 8-bit floats turn what is out of range into their nearest
  // finite value, rather than into infinity or NaN.
  bool saturate = true;
  RoundMode round_mode = RoundMode::kUp;  // For float8e8m0 only.
};

// For an unsigned type, the value is not negative.
template <typename Integer>
TENON_HOST_DEVICE Integer Truncate(double value) {
  using Limits = std::numeric_limits<Integer>;
  if (std::abs(value) < static_cast<double>(Limits::max())) [[likely]]
    return static_cast<Integer>(value);
  return std::isnan(value) ? 0 : value < 0 ? Limits::min() : Limits::max();
}

// An integer whose low bits are the value as a Target.
template <typename Target, typename Wide>
TENON_HOST_DEVICE auto ToInteger(Wide value) {
  if constexpr (std::is_integral_v<Wide>) {
    return value;
  } else if constexpr (std::is_same_v<Target, uint64_t>) {
    return value < 0 ? static_cast<uint64_t>(Truncate<int64_t>(value))
                     : Truncate<uint64_t>(value);
  } else if constexpr (std::numeric_limits<Target>::digits > 31) {
    return Truncate<int64_t>(value);
  } else {
    return Truncate<int32_t>(value);
  }
}

// A float64 that rounds to a narrow float as the value itself would. Bits that
// do not fit leave a trace in the last one that does, so they still break ties.
TENON_HOST_DEVICE inline double ForRounding(uint64_t value) {
  constexpr uint64_t kExcess = 0x7FF;
  if (value >> std::numeric_limits<double>::digits != 0) {
    value = (value | ((value & kExcess) + kExcess)) & ~kExcess;
  }
  return static_cast<double>(value);
}
TENON_HOST_DEVICE inline double ForRounding(int64_t value) {
  const auto bits = static_cast<uint64_t>(value);
  return value < 0 ? -ForRounding(-bits) : ForRounding(bits);
}
TENON_HOST_DEVICE inline double ForRounding(double value) { return value; }

}  // namespace tenon

#endif  // TENON_OPS_SHARED_CAST_RULES_H_
