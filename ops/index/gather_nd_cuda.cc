#include "ops/core/kernel.h"
#include "ops/cuda/positions.h"
#include "ops/cuda/stream.h"
#include "ops/index/gather_nd_op.h"

namespace tenon::ops {

struct GatherNDCuda : cuda::IndexedKernel {
  Status Run(const Call<GatherNDOp>& call, const Plan& plan) const {
    const Shape& data = call.in.data.shape();
    const size_t leading = call.op.batch_dims + call.in.indices.shape().back();
    TENON_ASSIGN(
        const cuda::Positions positions,
        cuda::SlicePositions(call, call.op.batch_dims, cuda::FaultsOf(call)));
    return cuda::Take(
        call,
        {1, Product(data.slice(0, leading)), Product(data.slice(leading))},
        positions);
  }
};

}  // namespace tenon::ops
