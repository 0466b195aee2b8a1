#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/is_nan_op.h"

namespace tenon::ops {

template <typename T>
struct IsNaNCuda {
  Status Run(const Call<IsNaNOp>& call) const {
    return cuda::RunUnary<T, bool>(
        call, [] __device__(auto x) { return std::isnan(x); });
  }
};

}  // namespace tenon::ops
