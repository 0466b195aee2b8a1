#include <cmath>

#include "ops/core/kernel.h"
#include "ops/math/acosh_op.h"
#include "ops/math/elementwise_kernel.h"

namespace tenon::ops {

template <typename T>
struct AcoshCpu {
  Status Run(const Call<AcoshOp>& call) const {
    return RunUnary<T>(call, [](T x) { return std::acosh(x); });
  }
};

}  // namespace tenon::ops
