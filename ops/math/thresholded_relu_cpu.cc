#include "ops/core/kernel.h"
#include "ops/math/elementwise_kernel.h"
#include "ops/math/thresholded_relu_op.h"

namespace tenon::ops {

template <typename T>
struct ThresholdedReluCpu {
  Status Run(const Call<ThresholdedReluOp>& call) const {
    const float alpha = call.op.alpha;
    return RunUnary<T>(call, [alpha](T x) { return x > alpha ? x : 0; });
  }
};

}  // namespace tenon::ops
