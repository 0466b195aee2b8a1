#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/arithmetic.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/mul_op.h"
#include "ops/shared/wrapping.h"

namespace tenon::ops {

template <typename T>
struct MulCpu : BinaryKernel {
  Status Run(const Call<MulOp>& call, const Plan& plan) const {
    return RunBinary<T>(
        call, plan, [](T a, T b) { return WrappingMultiply(a, b); },
        cpu::Multiply);
  }
};

}  // namespace tenon::ops
