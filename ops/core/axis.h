// Axes, which count from the back when they are negative.

#ifndef TENON_OPS_CORE_AXIS_H_
#define TENON_OPS_CORE_AXIS_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/base/small_vector.h"
#include "runtime/base/status.h"

namespace tenon {

// An attribute of type `axis`. The generated relation has checked its range.
class Axis {
 public:
  constexpr Axis(int64_t value = 0) : value_(value) {}

  // As it was written.
  constexpr int64_t value() const { return value_; }

  // Counted from the front.
  constexpr size_t In(size_t rank) const {
    return value_ < 0 ? value_ + rank : value_;
  }

  friend bool operator==(Axis, Axis) = default;

 private:
  int64_t value_;
};

// `axis` counted from the front, or an error if it is out of range.
Result<size_t> ResolveAxis(int64_t axis, size_t rank);

// For each of `rank` axes, whether `axes` lists it. An axis that is out of
// range or listed twice is an error.
Result<SmallVector<bool>> MarkAxes(std::span<const int64_t> axes, size_t rank);

}  // namespace tenon

#endif  // TENON_OPS_CORE_AXIS_H_
