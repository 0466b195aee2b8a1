#include <cmath>

#include "ops/core/kernel.h"
#include "ops/math/asinh_op.h"
#include "ops/math/elementwise_kernel.h"

namespace tenon::ops {

template <typename T>
struct AsinhCpu {
  Status Run(const Call<AsinhOp>& call) const {
    return RunUnary<T>(call, [](T x) { return std::asinh(x); });
  }
};

}  // namespace tenon::ops
