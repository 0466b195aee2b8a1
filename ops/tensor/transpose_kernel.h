// Transpose's kernel, over any backend's copies.

#ifndef TENON_OPS_TENSOR_TRANSPOSE_KERNEL_H_
#define TENON_OPS_TENSOR_TRANSPOSE_KERNEL_H_

#include "ops/core/kernel.h"
#include "ops/core/permutation.h"
#include "ops/tensor/transpose_op.h"

namespace tenon::ops {

template <typename Copies>
struct TransposeKernel {
  using Plan = Copies::Transposed;

  Result<Plan> Reshape(const Call<TransposeOp>& call) const {
    const Tensor& data = call.in.data;
    return Plan(data.shape(), TransposePermutation(call.op.perm, data.rank()),
                SizeOf(data.type()));
  }

  Status Run(const Call<TransposeOp>& call, const Plan& plan) const {
    return Copies::Run(call, plan, call.in.data.raw(),
                       call.out.transposed.mutable_raw());
  }
};

}  // namespace tenon::ops

#endif  // TENON_OPS_TENSOR_TRANSPOSE_KERNEL_H_
