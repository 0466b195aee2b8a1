#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/erf_op.h"

namespace tenon::ops {

template <typename T>
struct ErfCuda {
  Status Run(const Call<ErfOp>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return std::erf(x); });
  }
};

}  // namespace tenon::ops
