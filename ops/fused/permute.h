// The check that operators with permutations among their attributes share.

#ifndef TENON_OPS_FUSED_PERMUTE_H_
#define TENON_OPS_FUSED_PERMUTE_H_

#include <algorithm>
#include <string_view>
#include <vector>

#include "runtime/base/status.h"
#include "runtime/dim.h"

namespace tenon::ops {

// The contiguous axis must end up among the last `reach`.
inline Result<Dims> Permute(const Dims& dims, std::string_view name,
                            const std::vector<int64_t>& perm, size_t reach) {
  const int64_t rank = std::ssize(dims);
  bool valid = std::ssize(perm) == rank;
  for (int64_t axis = 0; valid && axis < rank; ++axis) {
    valid = std::ranges::count(perm, axis) == 1;
  }
  if (!valid)
    return Invalid(name, " ", perm, " does not permute the axes of ", dims);
  if (std::find(perm.end() - reach, perm.end(), rank - 1) == perm.end()) {
    return Invalid(name, " ", perm, " moves the last axis too far");
  }
  Dims permuted;
  for (const int64_t axis : perm) permuted.push_back(dims[axis]);
  return permuted;
}

}  // namespace tenon::ops

#endif  // TENON_OPS_FUSED_PERMUTE_H_
