#include "ops/core/kernel.h"
#include "ops/cuda/fast_math.h"
#include "ops/cuda/map.h"
#include "ops/math/gelu_op.h"

namespace tenon::ops {

template <typename T>
struct GeluCuda {
  Status Run(const Call<GeluOp>& call) const {
    if (call.op.approximate == GeluOp::Approximate::kTanh)
      return cuda::RunUnary<T>(
          call, [] __device__(auto x) { return cuda::GeluTanhFor<T>(x); });
    return cuda::RunUnary<T>(
        call, [] __device__(auto x) { return cuda::GeluFor<T>(x); });
  }
};

}  // namespace tenon::ops
