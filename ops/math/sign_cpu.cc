#include "ops/core/kernel.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/sign_op.h"

namespace tenon::ops {

template <typename T>
struct SignCpu {
  Status Run(const Call<SignOp>& call) const {
    return RunUnary<T>(call, [](T x) {
      return x > 0 ? T{1} : x < 0 ? static_cast<T>(-1) : x;
    });
  }
};

}  // namespace tenon::ops
