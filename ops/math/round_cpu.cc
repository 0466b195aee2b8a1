#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/round_op.h"

namespace tenon::ops {

template <typename T>
struct RoundCpu {
  Status Run(const Call<RoundOp>& call) const {
    return RunUnary<T>(call, [](T x) { return std::nearbyint(x); }, cpu::Round);
  }
};

void ActivateRound(const RoundOp& /*op*/, const FloatBlock& block) {
  cpu::Round(block);
}

}  // namespace tenon::ops
