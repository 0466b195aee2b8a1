#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/abs_op.h"
#include "ops/shared/wrapping.h"

namespace tenon::ops {

template <typename T>
struct AbsCuda {
  Status Run(const Call<AbsOp>& call) const {
    return cuda::RunUnary<T>(call, [] __device__(auto x) {
      return x > 0 ? x : WrappingSubtract<decltype(x)>(0, x);
    });
  }
};

}  // namespace tenon::ops
