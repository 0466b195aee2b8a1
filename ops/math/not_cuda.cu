#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/not_op.h"

namespace tenon::ops {

struct NotCuda {
  Status Run(const Call<NotOp>& call) const {
    return cuda::RunUnary<bool>(call, [] __device__(auto x) { return !x; });
  }
};

}  // namespace tenon::ops
