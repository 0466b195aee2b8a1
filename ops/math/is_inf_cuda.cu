#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/is_inf_op.h"

namespace tenon::ops {

template <typename T>
struct IsInfCuda {
  Status Run(const Call<IsInfOp>& call) const {
    const bool negative = call.op.detect_negative,
               positive = call.op.detect_positive;
    return cuda::RunUnary<T, bool>(call, [=] __device__(auto x) {
      return std::isinf(x) && (x < 0 ? negative : positive);
    });
  }
};

}  // namespace tenon::ops
