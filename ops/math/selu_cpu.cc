#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/selu_op.h"
#include "ops/shared/activations.h"

namespace tenon::ops {

template <typename T>
struct SeluCpu {
  Status Run(const Call<SeluOp>& call) const {
    const float alpha = call.op.alpha;
    const float gamma = call.op.gamma;
    const auto selu = [=](T x) { return gamma * scalar::Elu(x, alpha); };
    return RunUnary<T>(call, selu, cpu::Elu,
                       cpu::EluCurve{.depth = gamma * alpha, .slope = gamma});
  }
};

void ActivateSelu(const SeluOp& op, const FloatBlock& block) {
  cpu::Elu(block, {.depth = op.gamma * op.alpha, .slope = op.gamma});
}

}  // namespace tenon::ops
