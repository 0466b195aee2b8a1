#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/arithmetic.h"
#include "ops/math/add_op.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/shared/wrapping.h"

namespace tenon::ops {

template <typename T>
struct AddCpu : BinaryKernel {
  Status Run(const Call<AddOp>& call, const Plan& plan) const {
    return RunBinary<T>(
        call, plan, [](T a, T b) { return WrappingAdd(a, b); }, cpu::Add);
  }
};

}  // namespace tenon::ops
