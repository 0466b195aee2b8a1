#include <cmath>
#include <type_traits>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/erf_op.h"

namespace tenon::ops {

template <typename T>
struct ErfCpu {
  Status Run(const Call<ErfOp>& call) const {
    using Real = std::conditional_t<std::is_integral_v<T>, float, T>;
    const auto erf = [](T x) {
      return static_cast<T>(std::erf(static_cast<Real>(x)));
    };
    return RunUnary<T>(call, erf, cpu::Erf);
  }
};

void ActivateErf(const ErfOp& /*op*/, const FloatBlock& block) {
  cpu::Erf(block);
}

}  // namespace tenon::ops
