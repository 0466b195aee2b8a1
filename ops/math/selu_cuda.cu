#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/selu_op.h"
#include "ops/shared/activations.h"

namespace tenon::ops {

template <typename T>
struct SeluCuda {
  Status Run(const Call<SeluOp>& call) const {
    const float alpha = call.op.alpha, gamma = call.op.gamma;
    return cuda::RunUnary<T>(
        call, [=] __device__(auto x) { return gamma * scalar::Elu(x, alpha); });
  }
};

}  // namespace tenon::ops
