#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/thresholded_relu_op.h"

namespace tenon::ops {

template <typename T>
struct ThresholdedReluCuda {
  Status Run(const Call<ThresholdedReluOp>& call) const {
    const float alpha = call.op.alpha;
    return cuda::RunUnary<T>(
        call, [=] __device__(auto x) { return x > alpha ? x : 0; });
  }
};

}  // namespace tenon::ops
