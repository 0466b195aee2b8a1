#include "ops/core/kernel.h"
#include "ops/math/and_op.h"
#include "ops/math/elementwise_kernel.h"

namespace tenon::ops {

struct AndCpu : BinaryKernel {
  Status Run(const Call<AndOp>& call, const Plan& plan) const {
    return RunBinary<bool>(call, plan,
                           [](bool a, bool b) -> bool { return a & b; });
  }
};

}  // namespace tenon::ops
