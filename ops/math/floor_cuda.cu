#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/floor_op.h"

namespace tenon::ops {

template <typename T>
struct FloorCuda {
  Status Run(const Call<FloorOp>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return std::floor(x); });
  }
};

}  // namespace tenon::ops
