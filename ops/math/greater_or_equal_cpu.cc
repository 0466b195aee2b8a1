#include "ops/core/kernel.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/greater_or_equal_op.h"

namespace tenon::ops {

template <typename T>
struct GreaterOrEqualCpu : BinaryKernel {
  Status Run(const Call<GreaterOrEqualOp>& call, const Plan& plan) const {
    return RunBinary<T>(call, plan, [](T a, T b) { return a >= b; });
  }
};

}  // namespace tenon::ops
