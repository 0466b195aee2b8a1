#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/log1p_op.h"

namespace tenon::ops {

template <typename T>
struct Log1pCuda {
  Status Run(const Call<Log1pOp>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return std::log1p(x); });
  }
};

}  // namespace tenon::ops
