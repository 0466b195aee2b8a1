// The number of columns that an ensemble of regression trees gives.

#ifndef TENON_OPS_ML_TARGET_COUNT_H_
#define TENON_OPS_ML_TARGET_COUNT_H_

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>

namespace tenon::ops {

inline int64_t TargetCount(std::optional<int64_t> stated,
                           std::span<const int64_t> target_ids) {
  if (stated) return *stated;
  int64_t last = -1;
  for (const int64_t id : target_ids) last = std::max(last, id);
  return std::min(last, std::numeric_limits<int64_t>::max() - 1) + 1;
}

}  // namespace tenon::ops

#endif  // TENON_OPS_ML_TARGET_COUNT_H_
