#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/bitwise_and_op.h"

namespace tenon::ops {

template <typename T>
struct BitwiseAndCuda {
  Status Run(const Call<BitwiseAndOp>& call) const {
    return cuda::RunBinary<T>(call,
                              [] __device__(auto a, auto b) { return a & b; });
  }
};

}  // namespace tenon::ops
