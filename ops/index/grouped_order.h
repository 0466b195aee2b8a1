// Brings together the items that have one key, without allocating.

#ifndef TENON_OPS_INDEX_GROUPED_ORDER_H_
#define TENON_OPS_INDEX_GROUPED_ORDER_H_

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>

namespace tenon::ops {

// Calls `visit(key, items)` for each distinct key, with the positions in `keys`
// that hold it, in rising order. `order` has room for as many as there are
// keys.
template <typename Key, typename Visit>
void ForEachGroup(std::span<const Key> keys, int64_t* order, Visit visit) {
  int64_t* const end = order + keys.size();
  std::iota(order, end, int64_t{0});
  std::sort(order, end, [&](int64_t a, int64_t b) {
    return std::pair(keys[a], a) < std::pair(keys[b], b);
  });
  while (order != end) {
    const Key key = keys[*order];
    int64_t* const next =
        std::find_if(order, end, [&](int64_t i) { return keys[i] != key; });
    visit(key, std::span<const int64_t>(order, next));
    order = next;
  }
}

}  // namespace tenon::ops

#endif  // TENON_OPS_INDEX_GROUPED_ORDER_H_
