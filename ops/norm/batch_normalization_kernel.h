// Which axes BatchNormalization pools, for any backend's Standardizer.

#ifndef TENON_OPS_NORM_BATCH_NORMALIZATION_KERNEL_H_
#define TENON_OPS_NORM_BATCH_NORMALIZATION_KERNEL_H_

#include "ops/core/kernel.h"
#include "ops/norm/batch_normalization_op.h"

namespace tenon::ops {

template <typename Standardizer>
struct BatchNormalizationKernel {
  using Plan = Standardizer;

  Result<Plan> Reshape(const Call<BatchNormalizationOp>& call) const {
    const Tensor& x = call.in.x;
    const auto [items, channels, positions] =
        x.rank() > 1 ? SplitAt(x.shape(), 1) : AxisSplit{x.size(), 1, 1};
    return Plan({items, channels, positions}, {0, 2}, {channels, 1});
  }
};

}  // namespace tenon::ops

#endif  // TENON_OPS_NORM_BATCH_NORMALIZATION_KERNEL_H_
