#include "ops/cuda/map.h"
#include "ops/shared/activations.h"

namespace tenon::ops {

template <typename T>
struct SwishCuda {
  Status Run(const Call<SwishOp>& call) const {
    const float alpha = call.op.alpha;
    return cuda::RunUnary<T>(
        call, [=] __device__(auto x) { return scalar::Swish(x, alpha); });
  }
};

}  // namespace tenon::ops
