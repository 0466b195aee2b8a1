#include "ops/cuda/map.h"
#include "ops/cuda/product.h"

namespace tenon::ops {

template <typename T>
struct GemmCuda {
  using Plan = cuda::MatrixProducts<T>;

  Result<Plan> Reshape(const Call<GemmOp>& call) const {
    return Plan::Create(MatrixProduct(call.in.a.shape(), call.op.trans_a,
                                      call.in.b.shape(), call.op.trans_b),
                        call.stream);
  }

  Status Run(const Call<GemmOp>& call, const Plan& plan) const {
    TENON_TRY(plan.Run(call.in.a.data<T>(), call.in.b.data<T>(),
                       call.out.y.mutable_data<T>(), call.op.alpha, {},
                       call.scratch, call.stream));
    const float beta = call.op.beta;
    // As in BLAS, a beta of zero leaves C unread, even if it holds a NaN.
    if (call.in.c == nullptr || beta == 0) return Ok();
    return cuda::MapTensors<T, T, T>(
        call.stream,
        [=] __device__(auto product, auto c) { return product + beta * c; },
        call.out.y, call.out.y, *call.in.c);
  }
};

}  // namespace tenon::ops
