#include "ops/core/kernel.h"
#include "ops/cuda/fast_math.h"
#include "ops/cuda/map.h"
#include "ops/math/sigmoid_op.h"

namespace tenon::ops {

template <typename T>
struct SigmoidCuda {
  Status Run(const Call<SigmoidOp>& call) const {
    return cuda::RunUnary<T>(
        call, [] __device__(auto x) { return cuda::SigmoidFor<T>(x); });
  }
};

}  // namespace tenon::ops
