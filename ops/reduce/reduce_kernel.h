// The bases of the kernels of the Reduce operators, and of ArgMax and
// ArgMin.

#ifndef TENON_OPS_REDUCE_REDUCE_KERNEL_H_
#define TENON_OPS_REDUCE_REDUCE_KERNEL_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/core/kernel.h"
#include "ops/reduce/reduced_shape.h"

namespace tenon::ops {

template <typename O, typename Reduction>
struct ReduceKernel {
  using Plan = Reduction;

  Result<Plan> Reshape(const Call<O>& call) const {
    const Tensor& data = call.in.data;
    std::span<const int64_t> listed;
    if (const Tensor* axes = call.in.axes) listed = axes->values<int64_t>();
    TENON_ASSIGN(
        const SmallVector<bool> reduced,
        ReducedAxes(listed, data.rank(), call.op.noop_with_empty_axes));
    Shape axes;
    for (size_t axis = 0; axis < data.rank(); ++axis) {
      if (reduced[axis]) axes.push_back(axis);
    }
    return Plan(data.shape(), axes);
  }
};

template <typename O, typename Reduction>
struct SearchKernel {
  using Plan = Reduction;

  Result<Plan> Reshape(const Call<O>& call) const {
    const Tensor& data = call.in.data;
    return Plan(data.shape(), Shape(1, call.op.axis.In(data.rank())));
  }
};

}  // namespace tenon::ops

#endif  // TENON_OPS_REDUCE_REDUCE_KERNEL_H_
