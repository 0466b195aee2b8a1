#include "ops/core/kernel.h"
#include "ops/math/bitwise_not_op.h"
#include "ops/math/elementwise_kernel.h"

namespace tenon::ops {

template <typename T>
struct BitwiseNotCpu {
  Status Run(const Call<BitwiseNotOp>& call) const {
    return RunUnary<T>(call, [](T x) { return static_cast<T>(~x); });
  }
};

}  // namespace tenon::ops
