#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/exp_op.h"

namespace tenon::ops {

template <typename T>
struct ExpCuda {
  Status Run(const Call<ExpOp>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return std::exp(x); });
  }
};

}  // namespace tenon::ops
