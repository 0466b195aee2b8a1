#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/xor_op.h"

namespace tenon::ops {

struct XorCuda {
  Status Run(const Call<XorOp>& call) const {
    return cuda::RunBinary<bool>(
        call, [] __device__(auto a, auto b) { return a != b; });
  }
};

}  // namespace tenon::ops
