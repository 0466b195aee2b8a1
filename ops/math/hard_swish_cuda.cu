#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/hard_swish_op.h"
#include "ops/shared/activations.h"

namespace tenon::ops {

template <typename T>
struct HardSwishCuda {
  Status Run(const Call<HardSwishOp>& call) const {
    return cuda::RunUnary<T>(
        call, [] __device__(auto x) { return scalar::HardSwish(x); });
  }
};

}  // namespace tenon::ops
