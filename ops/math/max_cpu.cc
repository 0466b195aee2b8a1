#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/arithmetic.h"
#include "ops/cpu/elementwise/extremes.h"
#include "ops/math/max_op.h"
#include "ops/math/variadic_kernel.h"

namespace tenon::ops {

template <typename T>
struct MaxCpu : VariadicKernel {
  Status Run(const Call<MaxOp>& call, const Plan& plan) const {
    return RunVariadic<T>(call, plan, cpu::kMaxKeepingNan, cpu::Maximum);
  }
};

}  // namespace tenon::ops
