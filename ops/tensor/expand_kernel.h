// Expand's kernel, over any backend's copies.

#ifndef TENON_OPS_TENSOR_EXPAND_KERNEL_H_
#define TENON_OPS_TENSOR_EXPAND_KERNEL_H_

#include "ops/core/kernel.h"
#include "ops/tensor/expand_op.h"

namespace tenon::ops {

template <typename Copies>
struct ExpandKernel {
  using Plan = Copies::Strided;

  Result<Plan> Reshape(const Call<ExpandOp>& call) const {
    const Tensor& output = call.out.output;
    Shape source(output.rank() - call.in.input.rank(), 1);
    source.append(call.in.input.shape());
    Shape strides = Strides(source);
    for (size_t axis = 0; axis < source.size(); ++axis) {
      if (source[axis] == 1) strides[axis] = 0;
    }
    return Plan(output.shape(), strides, SizeOf(output.type()));
  }

  Status Run(const Call<ExpandOp>& call, const Plan& plan) const {
    return Copies::Run(call, plan, call.in.input.raw(),
                       call.out.output.mutable_raw());
  }
};

}  // namespace tenon::ops

#endif  // TENON_OPS_TENSOR_EXPAND_KERNEL_H_
