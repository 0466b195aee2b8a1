#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/sqrt_op.h"

namespace tenon::ops {

template <typename T>
struct SqrtCpu {
  Status Run(const Call<SqrtOp>& call) const {
    return RunUnary<T>(call, [](T x) { return std::sqrt(x); }, cpu::Sqrt);
  }
};

void ActivateSqrt(const SqrtOp& /*op*/, const FloatBlock& block) {
  cpu::Sqrt(block);
}

}  // namespace tenon::ops
