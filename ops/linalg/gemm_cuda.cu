#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/cuda/product.h"
#include "ops/linalg/gemm_op.h"
#include "ops/linalg/gemm_stack.h"

namespace tenon::ops {

template <typename T>
struct GemmCuda {
  using Plan = cuda::MatrixProducts<T>;

  // As in BLAS, a beta of zero leaves C unread, even if it holds a NaN.
  static bool Adds(const Call<GemmOp>& call) {
    return call.in.c != nullptr && call.op.beta != 0;
  }

  Result<Plan> Reshape(const Call<GemmOp>& call) const {
    return Plan::Create(EachProduct(call), call.stream,
                        {.residual = Adds(call)});
  }

  Status Run(const Call<GemmOp>& call, const Plan& plan) const {
    T* const y = call.out.y.mutable_data<T>();
    const float beta = call.op.beta;
    // C goes first, so that the product is not rounded before it is added.
    if (Adds(call))
      TENON_TRY(cuda::MapTensors<T, T>(
          call.stream, [=] __device__(auto c) { return beta * c; }, call.out.y,
          *call.in.c));
    return ForEachProduct(call, [&](int64_t in_a, int64_t in_y) {
      return plan.Run(call.in.a.data<T>() + in_a, call.in.b.data<T>(), y + in_y,
                      call.op.alpha,
                      {.residual = Adds(call) ? y + in_y : nullptr,
                       .residual_stride = call.out.y.shape().back()},
                      call.scratch, call.stream);
    });
  }
};

}  // namespace tenon::ops
