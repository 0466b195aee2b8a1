#include "ops/core/kernel.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/or_op.h"

namespace tenon::ops {

struct OrCpu : BinaryKernel {
  Status Run(const Call<OrOp>& call, const Plan& plan) const {
    return RunBinary<bool>(call, plan,
                           [](bool a, bool b) -> bool { return a | b; });
  }
};

}  // namespace tenon::ops
