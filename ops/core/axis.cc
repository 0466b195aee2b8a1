#include "ops/core/axis.h"

namespace tenon {

Result<size_t> ResolveAxis(int64_t axis, size_t rank) {
  const auto limit = static_cast<int64_t>(rank);
  if (axis < -limit || axis >= limit) {
    return Invalid("axis ", axis, " is out of range for rank ", rank);
  }
  return Axis(axis).In(rank);
}

Result<SmallVector<bool>> MarkAxes(std::span<const int64_t> axes, size_t rank) {
  SmallVector<bool> marked(rank, false);
  for (const int64_t axis : axes) {
    TENON_ASSIGN(const size_t index, ResolveAxis(axis, rank));
    if (marked[index]) {
      return Invalid("axes ", axes, " name axis ", index, " twice");
    }
    marked[index] = true;
  }
  return marked;
}

}  // namespace tenon
