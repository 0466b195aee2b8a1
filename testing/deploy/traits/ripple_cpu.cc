#include <cmath>

#include "ops/core/kernel.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/shared/epilogue.h"
#include "testing/deploy/traits/ripple_op.h"

namespace tenon::ops {

template <typename T>
struct RippleCpu {
  Status Run(const Call<RippleOp>& call) const {
    return RunUnary<T>(call,
                       [&](T x) { return x + call.op.height * std::sin(x); });
  }
};

void ActivateRipple(const RippleOp& op, const FloatBlock& block) {
  block.Map([&](float x) { return x + op.height * std::sin(x); });
}

}  // namespace tenon::ops
