#include <limits>

#include "ops/core/kernel.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/is_inf_op.h"

namespace tenon::ops {

template <typename T>
struct IsInfCpu {
  Status Run(const Call<IsInfOp>& call) const {
    // Nothing equals NaN.
    using Limits = std::numeric_limits<T>;
    const T low =
        call.op.detect_negative ? -Limits::infinity() : Limits::quiet_NaN();
    const T high =
        call.op.detect_positive ? Limits::infinity() : Limits::quiet_NaN();
    return RunUnary<T>(call, [=](T x) { return x == low || x == high; });
  }
};

}  // namespace tenon::ops
