#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/ceil_op.h"
#include "ops/math/elementwise_kernel.h"

namespace tenon::ops {

template <typename T>
struct CeilCpu {
  Status Run(const Call<CeilOp>& call) const {
    return RunUnary<T>(call, [](T x) { return std::ceil(x); }, cpu::Ceil);
  }
};

void ActivateCeil(const CeilOp& /*op*/, const FloatBlock& block) {
  cpu::Ceil(block);
}

}  // namespace tenon::ops
