#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/relu_op.h"

namespace tenon::ops {

template <typename T>
struct ReluCuda {
  Status Run(const Call<ReluOp>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return x < 0 ? 0 : x; });
  }
};

}  // namespace tenon::ops
