#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/sin_op.h"

namespace tenon::ops {

template <typename T>
struct SinCpu {
  Status Run(const Call<SinOp>& call) const {
    return RunUnary<T>(call, [](T x) { return std::sin(x); }, cpu::Sin);
  }
};

void ActivateSin(const SinOp& /*op*/, const FloatBlock& block) {
  cpu::Sin(block);
}

}  // namespace tenon::ops
