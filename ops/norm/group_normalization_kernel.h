// Which axes GroupNormalization pools, for any backend's Standardizer.

#ifndef TENON_OPS_NORM_GROUP_NORMALIZATION_KERNEL_H_
#define TENON_OPS_NORM_GROUP_NORMALIZATION_KERNEL_H_

#include "ops/core/kernel.h"
#include "ops/norm/group_normalization_op.h"

namespace tenon::ops {

template <typename Standardizer>
struct GroupNormalizationKernel {
  using Plan = Standardizer;

  Result<Plan> Reshape(const Call<GroupNormalizationOp>& call) const {
    const auto [items, channels, positions] = SplitAt(call.in.x.shape(), 1);
    const int64_t groups = items * call.op.num_groups;
    const int64_t group_size = channels / call.op.num_groups;
    return Plan({groups, group_size, positions}, {1, 2},
                {groups, group_size, 1});
  }
};

}  // namespace tenon::ops

#endif  // TENON_OPS_NORM_GROUP_NORMALIZATION_KERNEL_H_
