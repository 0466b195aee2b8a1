#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/tanh_op.h"

namespace tenon::ops {

template <typename T>
struct TanhCuda {
  Status Run(const Call<TanhOp>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return std::tanh(x); });
  }
};

}  // namespace tenon::ops
