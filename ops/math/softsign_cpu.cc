#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/softsign_op.h"

namespace tenon::ops {

template <typename T>
struct SoftsignCpu {
  Status Run(const Call<SoftsignOp>& call) const {
    return RunUnary<T>(
        call, [](T x) { return x / (1 + std::abs(x)); }, cpu::Softsign);
  }
};

void ActivateSoftsign(const SoftsignOp& /*op*/, const FloatBlock& block) {
  cpu::Softsign(block);
}

}  // namespace tenon::ops
