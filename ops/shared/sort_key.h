// Maps numbers of any type to integers in the same order, so that code which
// sorts or selects exists once.

#ifndef TENON_OPS_SHARED_SORT_KEY_H_
#define TENON_OPS_SHARED_SORT_KEY_H_

#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>
#include "ops/shared/host_device.h"

namespace tenon {

// As in NumPy, the two zeros are equal, and every NaN comes after infinity.
template <typename T>
TENON_HOST_DEVICE uint64_t SortKey(T value) {
  constexpr uint64_t kSign = uint64_t{1} << 63;
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(value)) return UINT64_MAX;
    const auto bits = std::bit_cast<uint64_t>(static_cast<double>(value));
    return bits >= kSign ? -bits : bits + kSign;
  } else if constexpr (std::is_signed_v<T>) {
    return static_cast<uint64_t>(static_cast<int64_t>(value)) + kSign;
  } else {
    return value;
  }
}

// Ordered by key, and then by index, so that no two are equal.
struct KeyedIndex {
  friend TENON_HOST_DEVICE bool operator<(KeyedIndex a, KeyedIndex b) {
    return a.key != b.key ? a.key < b.key : a.index < b.index;
  }

  uint64_t key;
  int64_t index;
};

}  // namespace tenon

#endif  // TENON_OPS_SHARED_SORT_KEY_H_
