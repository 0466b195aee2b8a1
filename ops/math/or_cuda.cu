#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/or_op.h"

namespace tenon::ops {

struct OrCuda {
  Status Run(const Call<OrOp>& call) const {
    return cuda::RunBinary<bool>(
        call, [] __device__(auto a, auto b) { return a || b; });
  }
};

}  // namespace tenon::ops
