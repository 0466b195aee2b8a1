#include <cmath>

#include "ops/core/kernel.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/tan_op.h"

namespace tenon::ops {

template <typename T>
struct TanCpu {
  Status Run(const Call<TanOp>& call) const {
    return RunUnary<T>(call, [](T x) { return std::tan(x); });
  }
};

}  // namespace tenon::ops
