#include "ops/core/kernel.h"
#include "ops/cuda/positions.h"
#include "ops/cuda/scatter.h"
#include "ops/cuda/stream.h"
#include "ops/index/scatter_nd_op.h"

namespace tenon::ops {

template <typename T>
struct ScatterNDCuda : cuda::ScatterKernel<ScatterNDOp> {
  Status Run(const Call<ScatterNDOp>& call, const Plan& plan) const {
    TENON_ASSIGN(
        const cuda::Positions positions,
        cuda::SlicePositions(call, /*batch_axes=*/0, cuda::FaultsOf(call)));
    return cuda::Scatter<T>(call, positions,
                            static_cast<ScatterReduction>(call.op.reduction));
  }
};

}  // namespace tenon::ops
