#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/log_op.h"

namespace tenon::ops {

template <typename T>
struct LogCuda {
  Status Run(const Call<LogOp>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return std::log(x); });
  }
};

}  // namespace tenon::ops
