#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/max_op.h"
#include "ops/shared/extremes.h"

namespace tenon::ops {

template <typename T>
struct MaxCuda {
  Status Run(const Call<MaxOp>& call) const {
    return cuda::RunVariadic<T>(call, MaxKeepingNan());
  }
};

}  // namespace tenon::ops
