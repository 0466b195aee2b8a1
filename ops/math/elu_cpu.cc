#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/elu_op.h"
#include "ops/shared/activations.h"

namespace tenon::ops {

template <typename T>
struct EluCpu {
  Status Run(const Call<EluOp>& call) const {
    const float alpha = call.op.alpha;
    return RunUnary<T>(
        call, [alpha](T x) { return scalar::Elu(x, alpha); }, cpu::Elu,
        cpu::EluCurve{.depth = alpha});
  }
};

void ActivateElu(const EluOp& op, const FloatBlock& block) {
  cpu::Elu(block, {.depth = op.alpha});
}

}  // namespace tenon::ops
