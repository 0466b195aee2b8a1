#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/cpu/elementwise/wrapping.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/neg_op.h"

namespace tenon::ops {

template <typename T>
struct NegCpu {
  Status Run(const Call<NegOp>& call) const {
    return RunUnary<T>(
        call, [](T x) { return cpu::WrappingNegate(x); }, cpu::Negate);
  }
};

}  // namespace tenon::ops
