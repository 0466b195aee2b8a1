#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/expm1_op.h"

namespace tenon::ops {

template <typename T>
struct Expm1Cuda {
  Status Run(const Call<Expm1Op>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return std::expm1(x); });
  }
};

}  // namespace tenon::ops
