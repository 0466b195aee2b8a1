#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/sigmoid_op.h"
#include "ops/shared/activations.h"

namespace tenon::ops {

template <typename T>
struct SigmoidCpu {
  Status Run(const Call<SigmoidOp>& call) const {
    return RunUnary<T>(call, scalar::Sigmoid<T>, cpu::Sigmoid);
  }
};

void ActivateSigmoid(const SigmoidOp& /*op*/, const FloatBlock& block) {
  cpu::Sigmoid(block);
}

}  // namespace tenon::ops
