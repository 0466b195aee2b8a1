// Slice's kernel, over any backend's copies.

#ifndef TENON_OPS_TENSOR_SLICE_KERNEL_H_
#define TENON_OPS_TENSOR_SLICE_KERNEL_H_

#include "ops/core/kernel.h"
#include "ops/tensor/slice_op.h"
#include "ops/tensor/slice_range.h"

namespace tenon::ops {

template <typename Copies>
struct SliceKernel {
  struct Plan {
    int64_t offset;  // In bytes, of the first element taken.
    Copies::Strided copy;
  };

  Result<Plan> Reshape(const Call<SliceOp>& call) const {
    const auto& [data, starts, ends, axes, steps] = call.in;
    const Fact axes_fact = axes != nullptr ? Fact::Of(*axes) : Fact();
    const Fact steps_fact = steps != nullptr ? Fact::Of(*steps) : Fact();
    TENON_ASSIGN(
        const SmallVector<SliceRange> ranges,
        ResolveSlice(ToDims(data.shape()), Fact::Of(starts), Fact::Of(ends),
                     axes != nullptr ? &axes_fact : nullptr,
                     steps != nullptr ? &steps_fact : nullptr));
    Shape strides = Strides(data.shape());
    int64_t first = 0;
    for (size_t axis = 0; axis < data.rank(); ++axis) {
      first += ranges[axis].first.number() * strides[axis];
      strides[axis] *= ranges[axis].step.number();
    }
    const size_t size = SizeOf(data.type());
    return Plan{first * static_cast<int64_t>(size),
                {call.out.output.shape(), strides, size}};
  }

  Status Run(const Call<SliceOp>& call, const Plan& plan) const {
    return Copies::Run(call, plan.copy, call.in.data.raw() + plan.offset,
                       call.out.output.mutable_raw());
  }
};

}  // namespace tenon::ops

#endif  // TENON_OPS_TENSOR_SLICE_KERNEL_H_
