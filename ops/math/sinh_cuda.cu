#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/sinh_op.h"

namespace tenon::ops {

template <typename T>
struct SinhCuda {
  Status Run(const Call<SinhOp>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return std::sinh(x); });
  }
};

}  // namespace tenon::ops
