#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/sin_op.h"

namespace tenon::ops {

template <typename T>
struct SinCuda {
  Status Run(const Call<SinOp>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return std::sin(x); });
  }
};

}  // namespace tenon::ops
