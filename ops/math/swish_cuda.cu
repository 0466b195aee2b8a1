#include "ops/core/kernel.h"
#include "ops/cuda/fast_math.h"
#include "ops/cuda/map.h"
#include "ops/math/swish_op.h"

namespace tenon::ops {

template <typename T>
struct SwishCuda {
  Status Run(const Call<SwishOp>& call) const {
    const float alpha = call.op.alpha;
    return cuda::RunUnary<T>(
        call, [=] __device__(auto x) { return cuda::SwishFor<T>(x, alpha); });
  }
};

}  // namespace tenon::ops
