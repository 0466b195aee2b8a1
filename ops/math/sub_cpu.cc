#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/arithmetic.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/sub_op.h"
#include "ops/shared/wrapping.h"

namespace tenon::ops {

template <typename T>
struct SubCpu : BinaryKernel {
  Status Run(const Call<SubOp>& call, const Plan& plan) const {
    return RunBinary<T>(
        call, plan, [](T a, T b) { return WrappingSubtract(a, b); },
        cpu::Subtract);
  }
};

}  // namespace tenon::ops
