#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/greater_op.h"

namespace tenon::ops {

template <typename T>
struct GreaterCuda {
  Status Run(const Call<GreaterOp>& call) const {
    return cuda::RunBinary<T, bool>(
        call, [] __device__(auto a, auto b) { return a > b; });
  }
};

}  // namespace tenon::ops
