#include "ops/core/kernel.h"
#include "ops/cuda/product.h"
#include "ops/linalg/mat_mul_op.h"

namespace tenon::ops {

template <typename T>
struct MatMulCuda {
  using Plan = cuda::MatrixProducts<T>;

  Result<Plan> Reshape(const Call<MatMulOp>& call) const {
    return Plan::Create(
        MatMulProduct(call.in.a.shape(), call.in.b.shape(), call.out.y.shape()),
        call.stream);
  }

  Status Run(const Call<MatMulOp>& call, const Plan& plan) const {
    return plan.Run(call.in.a.data<T>(), call.in.b.data<T>(),
                    call.out.y.mutable_data<T>(), /*alpha=*/1, {}, call.scratch,
                    call.stream);
  }
};

}  // namespace tenon::ops
