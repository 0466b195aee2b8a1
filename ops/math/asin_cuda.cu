#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/asin_op.h"

namespace tenon::ops {

template <typename T>
struct AsinCuda {
  Status Run(const Call<AsinOp>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return std::asin(x); });
  }
};

}  // namespace tenon::ops
