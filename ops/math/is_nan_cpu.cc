#include <cmath>

#include "ops/core/kernel.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/is_nan_op.h"

namespace tenon::ops {

template <typename T>
struct IsNaNCpu {
  Status Run(const Call<IsNaNOp>& call) const {
    return RunUnary<T>(call, [](T x) { return std::isnan(x); });
  }
};

}  // namespace tenon::ops
