#include <cmath>

#include "ops/core/kernel.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/is_inf_op.h"

namespace tenon::ops {

template <typename T>
struct IsInfCpu {
  Status Run(const Call<IsInfOp>& call) const {
    const bool negative = call.op.detect_negative;
    const bool positive = call.op.detect_positive;
    return RunUnary<T>(call, [=](T x) {
      return std::isinf(x) && (x < 0 ? negative : positive);
    });
  }
};

}  // namespace tenon::ops
