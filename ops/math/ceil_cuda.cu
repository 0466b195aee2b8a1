#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/ceil_op.h"

namespace tenon::ops {

template <typename T>
struct CeilCuda {
  Status Run(const Call<CeilOp>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return std::ceil(x); });
  }
};

}  // namespace tenon::ops
