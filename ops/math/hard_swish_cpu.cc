#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/hard_swish_op.h"
#include "ops/shared/activations.h"

namespace tenon::ops {

template <typename T>
struct HardSwishCpu {
  Status Run(const Call<HardSwishOp>& call) const {
    return RunUnary<T>(call, scalar::HardSwish<T>, cpu::HardSwish);
  }
};

void ActivateHardSwish(const HardSwishOp& /*op*/, const FloatBlock& block) {
  cpu::HardSwish(block);
}

}  // namespace tenon::ops
