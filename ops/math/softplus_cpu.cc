#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/softplus_op.h"
#include "ops/shared/activations.h"

namespace tenon::ops {

template <typename T>
struct SoftplusCpu {
  Status Run(const Call<SoftplusOp>& call) const {
    return RunUnary<T>(call, scalar::Softplus<T>, cpu::Softplus);
  }
};

void ActivateSoftplus(const SoftplusOp& /*op*/, const FloatBlock& block) {
  cpu::Softplus(block);
}

}  // namespace tenon::ops
