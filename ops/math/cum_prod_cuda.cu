#include "ops/cuda/functions.h"
#include "ops/math/cuda_cumulative.h"
#include "ops/math/cum_prod_op.h"

namespace tenon::ops {

template <typename T>
using CumProdCuda = CudaCumulative<CumProdOp, T, /*kIdentity=*/1, cuda::Times>;

}  // namespace tenon::ops
