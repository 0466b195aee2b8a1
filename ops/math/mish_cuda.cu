#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/mish_op.h"
#include "ops/shared/activations.h"

namespace tenon::ops {

template <typename T>
struct MishCuda {
  Status Run(const Call<MishOp>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return scalar::Mish(x); });
  }
};

}  // namespace tenon::ops
