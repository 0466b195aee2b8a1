#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/asinh_op.h"

namespace tenon::ops {

template <typename T>
struct AsinhCuda {
  Status Run(const Call<AsinhOp>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return std::asinh(x); });
  }
};

}  // namespace tenon::ops
