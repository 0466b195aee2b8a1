#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/reciprocal_op.h"

namespace tenon::ops {

template <typename T>
struct ReciprocalCpu {
  Status Run(const Call<ReciprocalOp>& call) const {
    return RunUnary<T>(call, [](T x) { return 1 / x; }, cpu::Reciprocal);
  }
};

void ActivateReciprocal(const ReciprocalOp& /*op*/, const FloatBlock& block) {
  cpu::Reciprocal(block);
}

}  // namespace tenon::ops
