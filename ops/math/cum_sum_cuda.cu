#include "ops/cuda/functions.h"
#include "ops/math/cuda_cumulative.h"
#include "ops/math/cum_sum_op.h"

namespace tenon::ops {

template <typename T>
using CumSumCuda = CudaCumulative<CumSumOp, T, /*kIdentity=*/0, cuda::Plus>;

}  // namespace tenon::ops
