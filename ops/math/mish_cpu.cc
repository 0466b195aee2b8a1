#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/mish_op.h"

namespace tenon::ops {

template <typename T>
struct MishCpu {
  Status Run(const Call<MishOp>& call) const {
    return RunUnary<T>(
        call, [](T x) { return x * std::tanh(std::log1p(std::exp(x))); },
        cpu::Mish);
  }
};

}  // namespace tenon::ops
