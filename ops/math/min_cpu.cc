#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/arithmetic.h"
#include "ops/math/min_op.h"
#include "ops/math/variadic_kernel.h"
#include "ops/shared/extremes.h"

namespace tenon::ops {

template <typename T>
struct MinCpu : VariadicKernel {
  Status Run(const Call<MinOp>& call, const Plan& plan) const {
    return RunVariadic<T>(call, plan, MinKeepingNan(), cpu::Minimum);
  }
};

}  // namespace tenon::ops
