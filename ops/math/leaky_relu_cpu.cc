#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/leaky_relu_op.h"
#include "ops/shared/activations.h"

namespace tenon::ops {

template <typename T>
struct LeakyReluCpu {
  Status Run(const Call<LeakyReluOp>& call) const {
    const float alpha = call.op.alpha;
    return RunUnary<T>(
        call, [alpha](T x) { return scalar::LeakyRelu(x, alpha); },
        cpu::LeakyRelu, alpha);
  }
};

void ActivateLeakyRelu(const LeakyReluOp& op, const FloatBlock& block) {
  cpu::LeakyRelu(block, op.alpha);
}

}  // namespace tenon::ops
