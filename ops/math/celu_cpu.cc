#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/celu_op.h"
#include "ops/math/elementwise_kernel.h"

namespace tenon::ops {

template <typename T>
struct CeluCpu {
  Status Run(const Call<CeluOp>& call) const {
    const float alpha = call.op.alpha;
    return RunUnary<T>(
        call,
        [alpha](T x) { return x < 0 ? alpha * std::expm1(x / alpha) : x; },
        cpu::Elu, cpu::EluCurve{.depth = alpha, .rate = 1 / alpha});
  }
};

void ActivateCelu(const CeluOp& op, const FloatBlock& block) {
  cpu::Elu(block, {.depth = op.alpha, .rate = 1 / op.alpha});
}

}  // namespace tenon::ops
