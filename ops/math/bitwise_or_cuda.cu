#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/bitwise_or_op.h"

namespace tenon::ops {

template <typename T>
struct BitwiseOrCuda {
  Status Run(const Call<BitwiseOrOp>& call) const {
    return cuda::RunBinary<T>(call,
                              [] __device__(auto a, auto b) { return a | b; });
  }
};

}  // namespace tenon::ops
