#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/arithmetic.h"
#include "ops/math/max_op.h"
#include "ops/math/variadic_kernel.h"
#include "ops/shared/extremes.h"

namespace tenon::ops {

template <typename T>
struct MaxCpu : VariadicKernel {
  Status Run(const Call<MaxOp>& call, const Plan& plan) const {
    return RunVariadic<T>(call, plan, MaxKeepingNan(), cpu::Maximum);
  }
};

}  // namespace tenon::ops
