#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/bitwise_xor_op.h"

namespace tenon::ops {

template <typename T>
struct BitwiseXorCuda {
  Status Run(const Call<BitwiseXorOp>& call) const {
    return cuda::RunBinary<T>(call,
                              [] __device__(auto a, auto b) { return a ^ b; });
  }
};

}  // namespace tenon::ops
