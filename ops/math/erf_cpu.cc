#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/erf_op.h"

namespace tenon::ops {

template <typename T>
struct ErfCpu {
  Status Run(const Call<ErfOp>& call) const {
    return RunUnary<T>(
        call, [](T x) { return static_cast<T>(std::erf(x)); }, cpu::Erf);
  }
};

}  // namespace tenon::ops
