#include <cmath>

#include "ops/core/kernel.h"
#include "ops/math/elementwise_kernel.h"
#include "swirl_op.h"

namespace tenon::ops {

template <typename T>
struct SwirlCpu {
  Status Run(const Call<SwirlOp>& call) const {
    const T turns = call.op.turns;
    return RunUnary<T>(call, [turns](T x) { return std::sin(turns * x); });
  }
};

}  // namespace tenon::ops
