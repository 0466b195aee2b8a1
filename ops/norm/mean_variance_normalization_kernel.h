// Which axes MeanVarianceNormalization pools, for any backend's Standardizer.

#ifndef TENON_OPS_NORM_MEAN_VARIANCE_NORMALIZATION_KERNEL_H_
#define TENON_OPS_NORM_MEAN_VARIANCE_NORMALIZATION_KERNEL_H_

#include "ops/core/axis.h"
#include "ops/core/kernel.h"
#include "ops/norm/mean_variance_normalization_op.h"

namespace tenon::ops {

template <typename Standardizer>
struct MeanVarianceNormalizationKernel {
  using Plan = Standardizer;

  Result<Plan> Reshape(const Call<MeanVarianceNormalizationOp>& call) const {
    const Shape& shape = call.in.x.shape();
    TENON_ASSIGN(const SmallVector<bool> listed,
                 MarkAxes(call.op.axes, shape.size()));
    Shape pooled;
    Shape kept = shape;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      if (!listed[axis] && !call.op.axes.empty()) continue;
      pooled.push_back(axis);
      kept[axis] = 1;
    }
    return Plan(shape, pooled, kept);
  }
};

}  // namespace tenon::ops

#endif  // TENON_OPS_NORM_MEAN_VARIANCE_NORMALIZATION_KERNEL_H_
