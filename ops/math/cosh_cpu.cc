#include <cmath>

#include "ops/core/kernel.h"
#include "ops/math/cosh_op.h"
#include "ops/math/elementwise_kernel.h"

namespace tenon::ops {

template <typename T>
struct CoshCpu {
  Status Run(const Call<CoshOp>& call) const {
    return RunUnary<T>(call, [](T x) { return std::cosh(x); });
  }
};

}  // namespace tenon::ops
