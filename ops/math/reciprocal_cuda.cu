#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/reciprocal_op.h"

namespace tenon::ops {

template <typename T>
struct ReciprocalCuda {
  Status Run(const Call<ReciprocalOp>& call) const {
    return cuda::RunUnary<T>(call, [] __device__(auto x) { return 1 / x; });
  }
};

}  // namespace tenon::ops
