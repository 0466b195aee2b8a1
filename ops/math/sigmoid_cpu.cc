#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/sigmoid_op.h"

namespace tenon::ops {

template <typename T>
struct SigmoidCpu {
  Status Run(const Call<SigmoidOp>& call) const {
    return RunUnary<T>(
        call, [](T x) { return 1 / (1 + std::exp(-x)); }, cpu::Sigmoid);
  }
};

}  // namespace tenon::ops
