#include <cmath>

#include "ops/core/kernel.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/sinh_op.h"

namespace tenon::ops {

template <typename T>
struct SinhCpu {
  Status Run(const Call<SinhOp>& call) const {
    return RunUnary<T>(call, [](T x) { return std::sinh(x); });
  }
};

}  // namespace tenon::ops
