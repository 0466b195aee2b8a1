// The class that an index of OneHot turns on.

#ifndef TENON_OPS_INDEX_HOT_CLASS_H_
#define TENON_OPS_INDEX_HOT_CLASS_H_

#include <cstdint>
#include <type_traits>
#include <utility>

#include "ops/shared/host_device.h"

namespace tenon::ops {

// Negative if the index names no class.
template <typename Index>
TENON_HOST_DEVICE int64_t ClassOf(Index index, int64_t depth) {
  if constexpr (std::is_floating_point_v<Index>) {
    if (!(index > -0x1p63 && index < 0x1p63)) return -1;
  } else if (!std::in_range<int64_t>(index)) {
    return -1;
  }
  const auto whole = static_cast<int64_t>(index);
  return whole < 0 ? whole + depth : whole < depth ? whole : -1;
}

}  // namespace tenon::ops

#endif  // TENON_OPS_INDEX_HOT_CLASS_H_
