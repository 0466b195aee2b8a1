#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/acosh_op.h"

namespace tenon::ops {

template <typename T>
struct AcoshCuda {
  Status Run(const Call<AcoshOp>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return std::acosh(x); });
  }
};

}  // namespace tenon::ops
