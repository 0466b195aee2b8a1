// MoveAxis's kernel, over any backend's copies.

#ifndef TENON_OPS_TENSOR_MOVE_AXIS_KERNEL_H_
#define TENON_OPS_TENSOR_MOVE_AXIS_KERNEL_H_

#include "ops/core/kernel.h"
#include "ops/core/permutation.h"
#include "ops/tensor/move_axis_op.h"

namespace tenon::ops {

template <typename Copies>
struct MoveAxisKernel {
  using Plan = Copies::Transposed;

  Result<Plan> Reshape(const Call<MoveAxisOp>& call) const {
    const Tensor& data = call.in.data;
    const size_t rank = data.rank();
    const Shape permutation = MoveAxisPermutation(
        call.op.source.In(rank), call.op.destination.In(rank), rank);
    return Plan(data.shape(), permutation, SizeOf(data.type()));
  }

  Status Run(const Call<MoveAxisOp>& call, const Plan& plan) const {
    return Copies::Run(call, plan, call.in.data.raw(),
                       call.out.moved.mutable_raw());
  }
};

}  // namespace tenon::ops

#endif  // TENON_OPS_TENSOR_MOVE_AXIS_KERNEL_H_
