#include "ops/core/kernel.h"
#include "ops/cuda/product.h"
#include "ops/fused/epilogue_of.h"
#include "ops/fused/linear_op.h"

namespace tenon::ops {

template <typename T>
struct LinearCuda {
  using Plan = cuda::MatrixProducts<T>;

  Result<Plan> Reshape(const Call<LinearOp>& call) const {
    return Plan::Create(MatrixProduct(AsRows(call.in.x.shape()), false,
                                      call.in.w.shape(), call.op.transposed),
                        call.stream,
                        cuda::FusionOf(call, ActivationOf(call.op)));
  }

  Status Run(const Call<LinearOp>& call, const Plan& plan) const {
    return plan.Run(call.in.x.data<T>(), call.in.w.data<T>(),
                    call.out.y.mutable_data<T>(), /*alpha=*/1,
                    EpilogueOf<T>(call), call.scratch, call.stream);
  }
};

}  // namespace tenon::ops
