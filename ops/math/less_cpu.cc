#include "ops/core/kernel.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/less_op.h"

namespace tenon::ops {

template <typename T>
struct LessCpu : BinaryKernel {
  Status Run(const Call<LessOp>& call, const Plan& plan) const {
    return RunBinary<T>(call, plan, [](T a, T b) { return a < b; });
  }
};

}  // namespace tenon::ops
