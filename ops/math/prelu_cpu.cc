#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/arithmetic.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/prelu_op.h"
#include "ops/shared/wrapping.h"

namespace tenon::ops {

template <typename T>
struct PReluCpu : BinaryKernel {
  Status Run(const Call<PReluOp>& call, const Plan& plan) const {
    const auto leak = [](T x, T slope) {
      return x < 0 ? WrappingMultiply(x, slope) : x;
    };
    return RunBinary<T>(call, plan, leak, cpu::PRelu);
  }
};

}  // namespace tenon::ops
