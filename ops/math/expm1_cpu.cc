#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/expm1_op.h"

namespace tenon::ops {

template <typename T>
struct Expm1Cpu {
  Status Run(const Call<Expm1Op>& call) const {
    return RunUnary<T>(call, [](T x) { return std::expm1(x); }, cpu::Expm1);
  }
};

void ActivateExpm1(const Expm1Op& /*op*/, const FloatBlock& block) {
  cpu::Expm1(block);
}

}  // namespace tenon::ops
