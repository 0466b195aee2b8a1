#include "ops/core/kernel.h"
#include "ops/cpu/elementwise/unary.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/relu_op.h"

namespace tenon::ops {

template <typename T>
struct ReluCpu {
  Status Run(const Call<ReluOp>& call) const {
    return RunUnary<T>(call, [](T x) { return x < 0 ? T{0} : x; }, cpu::Relu);
  }
};

}  // namespace tenon::ops
