#include "ops/core/kernel.h"
#include "ops/cuda/positions.h"
#include "ops/cuda/stream.h"
#include "ops/tensor/gather_op.h"

namespace tenon::ops {

struct GatherCuda : cuda::IndexedKernel {
  Status Run(const Call<GatherOp>& call, const Plan& plan) const {
    const size_t axis = call.op.axis.In(call.in.data.rank());
    TENON_ASSIGN(const cuda::Positions positions,
                 cuda::AxisPositions(call, axis, cuda::FaultsOf(call)));
    return cuda::Take(call, SplitAt(call.in.data.shape(), axis), positions);
  }
};

}  // namespace tenon::ops
