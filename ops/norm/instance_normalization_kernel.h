// Which axes InstanceNormalization pools, for any backend's Standardizer.

#ifndef TENON_OPS_NORM_INSTANCE_NORMALIZATION_KERNEL_H_
#define TENON_OPS_NORM_INSTANCE_NORMALIZATION_KERNEL_H_

#include "ops/core/kernel.h"
#include "ops/norm/instance_normalization_op.h"

namespace tenon::ops {

template <typename Standardizer>
struct InstanceNormalizationKernel {
  using Plan = Standardizer;

  Result<Plan> Reshape(const Call<InstanceNormalizationOp>& call) const {
    const auto [items, channels, positions] = SplitAt(call.in.input.shape(), 1);
    return Plan({items * channels, positions}, {1}, {items * channels, 1});
  }
};

}  // namespace tenon::ops

#endif  // TENON_OPS_NORM_INSTANCE_NORMALIZATION_KERNEL_H_
