#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/equal_op.h"

namespace tenon::ops {

template <typename T>
struct EqualCuda {
  Status Run(const Call<EqualOp>& call) const {
    return cuda::RunBinary<T, bool>(
        call, [] __device__(auto a, auto b) { return a == b; });
  }
};

}  // namespace tenon::ops
