#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/hard_sigmoid_op.h"
#include "ops/shared/activations.h"

namespace tenon::ops {

template <typename T>
struct HardSigmoidCpu {
  Status Run(const Call<HardSigmoidOp>& call) const {
    const float alpha = call.op.alpha;
    const float beta = call.op.beta;
    return RunUnary<T>(
        call, [=](T x) { return scalar::HardSigmoid(x, alpha, beta); },
        cpu::HardSigmoid, alpha, beta);
  }
};

void ActivateHardSigmoid(const HardSigmoidOp& op, const FloatBlock& block) {
  cpu::HardSigmoid(block, op.alpha, op.beta);
}

}  // namespace tenon::ops
