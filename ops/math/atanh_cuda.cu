#include <cmath>

#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/atanh_op.h"

namespace tenon::ops {

template <typename T>
struct AtanhCuda {
  Status Run(const Call<AtanhOp>& call) const {
    return cuda::RunUnary<T>(call,
                             [] __device__(auto x) { return std::atanh(x); });
  }
};

}  // namespace tenon::ops
