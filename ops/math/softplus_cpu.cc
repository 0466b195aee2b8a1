#include <algorithm>
#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/softplus_op.h"

namespace tenon::ops {

template <typename T>
struct SoftplusCpu {
  Status Run(const Call<SoftplusOp>& call) const {
    // In this form the exponential cannot overflow.
    const auto softplus = [](T x) {
      return std::max<T>(x, 0) + std::log1p(std::exp(-std::abs(x)));
    };
    return RunUnary<T>(call, softplus, cpu::Softplus);
  }
};

}  // namespace tenon::ops
