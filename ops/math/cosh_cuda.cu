#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/cosh_op.h"

namespace tenon::ops {

template <typename T>
struct CoshCuda {
  Status Run(const Call<CoshOp>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return std::cosh(x); });
  }
};

}  // namespace tenon::ops
