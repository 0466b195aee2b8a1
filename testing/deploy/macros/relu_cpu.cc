#include "ops/core/kernel.h"
#include "ops/math/elementwise_kernel.h"
#include "testing/deploy/macros/relu_op.h"

namespace tenon::ops {

template <typename T>
struct ReluCpu {
  Status Run(const Call<ReluOp>& call) const {
    const T offset = call.op.offset;
    return RunUnary<T>(call, [offset](T x) { return x + offset; });
  }
};

}  // namespace tenon::ops
