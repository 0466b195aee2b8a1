#include <algorithm>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/hard_sigmoid_op.h"

namespace tenon::ops {

template <typename T>
struct HardSigmoidCpu {
  Status Run(const Call<HardSigmoidOp>& call) const {
    const float alpha = call.op.alpha;
    const float beta = call.op.beta;
    return RunUnary<T>(
        call, [=](T x) { return std::clamp<T>(alpha * x + beta, 0, 1); },
        cpu::HardSigmoid, alpha, beta);
  }
};

}  // namespace tenon::ops
