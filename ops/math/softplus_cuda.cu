#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/softplus_op.h"
#include "ops/shared/activations.h"

namespace tenon::ops {

template <typename T>
struct SoftplusCuda {
  Status Run(const Call<SoftplusOp>& call) const {
    return cuda::RunUnary<T>(
        call, [] __device__(auto x) { return scalar::Softplus(x); });
  }
};

}  // namespace tenon::ops
