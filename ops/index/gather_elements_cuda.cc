#include "ops/core/kernel.h"
#include "ops/cuda/positions.h"
#include "ops/cuda/stream.h"
#include "ops/index/gather_elements_op.h"

namespace tenon::ops {

struct GatherElementsCuda : cuda::IndexedKernel {
  Status Run(const Call<GatherElementsOp>& call, const Plan& plan) const {
    TENON_ASSIGN(
        const cuda::Positions positions,
        cuda::ElementPositions(call, call.op.axis.In(call.in.data.rank()),
                               cuda::FaultsOf(call)));
    return cuda::Take(call, {1, call.in.data.size(), 1}, positions);
  }
};

}  // namespace tenon::ops
