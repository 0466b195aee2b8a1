#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/softsign_op.h"

namespace tenon::ops {

template <typename T>
struct SoftsignCuda {
  Status Run(const Call<SoftsignOp>& call) const {
    return cuda::RunUnary<T>(
        call, [] __device__(auto x) { return x / (1 + std::abs(x)); });
  }
};

}  // namespace tenon::ops
