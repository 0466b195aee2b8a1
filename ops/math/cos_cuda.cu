#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/cos_op.h"

namespace tenon::ops {

template <typename T>
struct CosCuda {
  Status Run(const Call<CosOp>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return std::cos(x); });
  }
};

}  // namespace tenon::ops
