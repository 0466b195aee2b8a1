#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/mish_op.h"
#include "ops/shared/activations.h"

namespace tenon::ops {

template <typename T>
struct MishCpu {
  Status Run(const Call<MishOp>& call) const {
    return RunUnary<T>(call, scalar::Mish<T>, cpu::Mish);
  }
};

void ActivateMish(const MishOp& /*op*/, const FloatBlock& block) {
  cpu::Mish(block);
}

}  // namespace tenon::ops
