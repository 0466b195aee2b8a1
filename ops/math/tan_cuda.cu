#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/tan_op.h"

namespace tenon::ops {

template <typename T>
struct TanCuda {
  Status Run(const Call<TanOp>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return std::tan(x); });
  }
};

}  // namespace tenon::ops
