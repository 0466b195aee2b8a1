#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/exp_op.h"

namespace tenon::ops {

template <typename T>
struct ExpCpu {
  Status Run(const Call<ExpOp>& call) const {
    return RunUnary<T>(call, [](T x) { return std::exp(x); }, cpu::Exp);
  }
};

void ActivateExp(const ExpOp& /*op*/, const FloatBlock& block) {
  cpu::Exp(block);
}

}  // namespace tenon::ops
