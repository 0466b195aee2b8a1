#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/hard_sigmoid_op.h"
#include "ops/shared/activations.h"

namespace tenon::ops {

template <typename T>
struct HardSigmoidCuda {
  Status Run(const Call<HardSigmoidOp>& call) const {
    const float alpha = call.op.alpha, beta = call.op.beta;
    return cuda::RunUnary<T>(call, [=] __device__(auto x) {
      return scalar::HardSigmoid(x, alpha, beta);
    });
  }
};

}  // namespace tenon::ops
