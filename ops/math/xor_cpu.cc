#include "ops/core/kernel.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/xor_op.h"

namespace tenon::ops {

struct XorCpu : BinaryKernel {
  Status Run(const Call<XorOp>& call, const Plan& plan) const {
    return RunBinary<bool>(call, plan, [](bool a, bool b) { return a != b; });
  }
};

}  // namespace tenon::ops
