#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/bitwise_not_op.h"

namespace tenon::ops {

template <typename T>
struct BitwiseNotCuda {
  Status Run(const Call<BitwiseNotOp>& call) const {
    return cuda::RunUnary<T>(call, [] __device__(auto x) { return ~x; });
  }
};

}  // namespace tenon::ops
