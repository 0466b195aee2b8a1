#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/atan_op.h"

namespace tenon::ops {

template <typename T>
struct AtanCuda {
  Status Run(const Call<AtanOp>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return std::atan(x); });
  }
};

}  // namespace tenon::ops
