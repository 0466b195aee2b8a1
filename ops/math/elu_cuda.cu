#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/elu_op.h"
#include "ops/shared/activations.h"

namespace tenon::ops {

template <typename T>
struct EluCuda {
  Status Run(const Call<EluOp>& call) const {
    const float alpha = call.op.alpha;
    return cuda::RunUnary<T>(
        call, [=] __device__(auto x) { return scalar::Elu(x, alpha); });
  }
};

}  // namespace tenon::ops
