#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/neg_op.h"
#include "ops/shared/wrapping.h"

namespace tenon::ops {

template <typename T>
struct NegCuda {
  Status Run(const Call<NegOp>& call) const {
    return cuda::RunUnary<T>(
        call, [] __device__(auto x) { return WrappingNegate(x); });
  }
};

}  // namespace tenon::ops
