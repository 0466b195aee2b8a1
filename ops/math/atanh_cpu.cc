#include <cmath>

#include "ops/core/kernel.h"
#include "ops/math/atanh_op.h"
#include "ops/math/elementwise_kernel.h"

namespace tenon::ops {

template <typename T>
struct AtanhCpu {
  Status Run(const Call<AtanhOp>& call) const {
    return RunUnary<T>(call, [](T x) { return std::atanh(x); });
  }
};

}  // namespace tenon::ops
