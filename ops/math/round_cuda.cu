#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/round_op.h"

namespace tenon::ops {

template <typename T>
struct RoundCuda {
  Status Run(const Call<RoundOp>& call) const {
    return cuda::RunUnary<T>(
        call, [] __device__(auto x) { return std::nearbyint(x); });
  }
};

}  // namespace tenon::ops
