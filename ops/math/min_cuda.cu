#include "ops/core/kernel.h"
#include "ops/cuda/map.h"
#include "ops/math/min_op.h"
#include "ops/shared/extremes.h"

namespace tenon::ops {

template <typename T>
struct MinCuda {
  Status Run(const Call<MinOp>& call) const {
    return cuda::RunVariadic<T>(call, MinKeepingNan());
  }
};

}  // namespace tenon::ops
