#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/and_op.h"

namespace tenon::ops {

struct AndCuda {
  Status Run(const Call<AndOp>& call) const {
    return cuda::RunBinary<bool>(
        call, [] __device__(auto a, auto b) { return a && b; });
  }
};

}  // namespace tenon::ops
