#include "ops/core/kernel.h"
#include "ops/math/bitwise_or_op.h"
#include "ops/math/elementwise_kernel.h"

namespace tenon::ops {

template <typename T>
struct BitwiseOrCpu : BinaryKernel {
  Status Run(const Call<BitwiseOrOp>& call, const Plan& plan) const {
    return RunBinary<T>(call, plan,
                        [](T a, T b) { return static_cast<T>(a | b); });
  }
};

}  // namespace tenon::ops
