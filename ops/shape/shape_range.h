// The axes that a Shape node reports.

#ifndef TENON_OPS_SHAPE_SHAPE_RANGE_H_
#define TENON_OPS_SHAPE_SHAPE_RANGE_H_

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "runtime/base/small_vector.h"

namespace tenon::ops {

template <typename T>
std::span<const T> ShapeRange(const SmallVector<T>& extents, int64_t start,
                              std::optional<int64_t> end) {
  const int64_t rank = std::ssize(extents);
  const auto clamp = [rank](int64_t axis) {
    return std::clamp<int64_t>(axis < 0 ? axis + rank : axis, 0, rank);
  };
  return extents.slice(clamp(start),
                       std::max(clamp(start), clamp(end.value_or(rank))));
}

}  // namespace tenon::ops

#endif  // TENON_OPS_SHAPE_SHAPE_RANGE_H_
