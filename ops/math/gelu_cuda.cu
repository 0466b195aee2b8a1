#include "ops/cuda/map.h"
#include "ops/shared/activations.h"

namespace tenon::ops {

template <typename T>
struct GeluCuda {
  Status Run(const Call<GeluOp>& call) const {
    if (call.op.approximate == GeluOp::Approximate::kTanh)
      return cuda::RunUnary<T>(
          call, [] __device__(auto x) { return scalar::GeluTanh(x); });
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return scalar::Gelu(x); });
  }
};

}  // namespace tenon::ops
