#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/leaky_relu_op.h"
#include "ops/shared/activations.h"

namespace tenon::ops {

template <typename T>
struct LeakyReluCuda {
  Status Run(const Call<LeakyReluOp>& call) const {
    const float alpha = call.op.alpha;
    return cuda::RunUnary<T>(
        call, [=] __device__(auto x) { return scalar::LeakyRelu(x, alpha); });
  }
};

}  // namespace tenon::ops
