#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/mul_op.h"
#include "ops/shared/wrapping.h"

namespace tenon::ops {

template <typename T>
struct MulCuda {
  Status Run(const Call<MulOp>& call) const {
    return cuda::RunBinary<T>(
        call, [] __device__(auto a, auto b) { return WrappingMultiply(a, b); });
  }
};

}  // namespace tenon::ops
