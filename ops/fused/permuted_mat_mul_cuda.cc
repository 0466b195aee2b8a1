#include "ops/core/kernel.h"
#include "ops/core/permutation.h"
#include "ops/cuda/product.h"
#include "ops/fused/permuted_mat_mul_op.h"

namespace tenon::ops {

template <typename T>
struct PermutedMatMulCuda {
  using Plan = cuda::MatrixProducts<T>;

  Result<Plan> Reshape(const Call<PermutedMatMulOp>& call) const {
    return Plan::Create(
        BatchedProduct(
            StridedShape(call.in.a.shape(), call.op.perm_a),
            StridedShape(call.in.b.shape(), call.op.perm_b),
            StridedShape(call.out.y.shape(), Inverse(call.op.perm_y))),
        call.stream);
  }

  Status Run(const Call<PermutedMatMulOp>& call, const Plan& plan) const {
    return plan.Run(call.in.a.data<T>(), call.in.b.data<T>(),
                    call.out.y.mutable_data<T>(), call.op.alpha, {},
                    call.scratch, call.stream);
  }
};

}  // namespace tenon::ops
