#include "ops/cuda/map.h"
#include "ops/shared/activations.h"

namespace tenon::ops {

template <typename T>
struct SigmoidCuda {
  Status Run(const Call<SigmoidOp>& call) const {
    return cuda::RunUnary<T>(
        call, [] __device__(auto x) { return scalar::Sigmoid(x); });
  }
};

}  // namespace tenon::ops
