#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/log1p_op.h"

namespace tenon::ops {

template <typename T>
struct Log1pCpu {
  Status Run(const Call<Log1pOp>& call) const {
    return RunUnary<T>(call, [](T x) { return std::log1p(x); }, cpu::Log1p);
  }
};

void ActivateLog1p(const Log1pOp& /*op*/, const FloatBlock& block) {
  cpu::Log1p(block);
}

}  // namespace tenon::ops
