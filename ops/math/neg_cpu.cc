#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/neg_op.h"
#include "ops/shared/wrapping.h"

namespace tenon::ops {

template <typename T>
struct NegCpu {
  Status Run(const Call<NegOp>& call) const {
    return RunUnary<T>(
        call, [](T x) { return WrappingNegate(x); }, cpu::Negate);
  }
};

void ActivateNeg(const NegOp& /*op*/, const FloatBlock& block) {
  cpu::Negate(block);
}

}  // namespace tenon::ops
