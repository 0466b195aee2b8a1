#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/acos_op.h"

namespace tenon::ops {

template <typename T>
struct AcosCuda {
  Status Run(const Call<AcosOp>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return std::acos(x); });
  }
};

}  // namespace tenon::ops
