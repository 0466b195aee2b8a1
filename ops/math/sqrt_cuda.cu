#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/sqrt_op.h"

namespace tenon::ops {

template <typename T>
struct SqrtCuda {
  Status Run(const Call<SqrtOp>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return std::sqrt(x); });
  }
};

}  // namespace tenon::ops
