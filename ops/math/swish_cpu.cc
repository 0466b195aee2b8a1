#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/swish_op.h"
#include "ops/shared/activations.h"

namespace tenon::ops {

template <typename T>
struct SwishCpu {
  Status Run(const Call<SwishOp>& call) const {
    const float alpha = call.op.alpha;
    return RunUnary<T>(
        call, [alpha](T x) { return scalar::Swish(x, alpha); }, cpu::Swish,
        alpha);
  }
};

void ActivateSwish(const SwishOp& op, const FloatBlock& block) {
  cpu::Swish(block, op.alpha);
}

}  // namespace tenon::ops
