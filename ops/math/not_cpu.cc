#include "ops/core/kernel.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/not_op.h"

namespace tenon::ops {

struct NotCpu {
  Status Run(const Call<NotOp>& call) const {
    return RunUnary<bool>(call, [](bool x) { return !x; });
  }
};

}  // namespace tenon::ops
