#include <type_traits>

#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/arithmetic.h"
#include "ops/math/div_op.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/shared/wrapping.h"

namespace tenon::ops {

template <typename T>
struct DivCpu : BinaryKernel {
  Status Run(const Call<DivOp>& call, const Plan& plan) const {
    if constexpr (std::is_integral_v<T>) {
      if (HasZero(call.in.b.values<T>()))
        return Invalid("integer division by zero");
    }
    return RunBinary<T>(
        call, plan, [](T a, T b) { return WrappingDivide(a, b); }, cpu::Divide);
  }
};

}  // namespace tenon::ops
