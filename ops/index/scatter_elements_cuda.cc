#include "ops/core/kernel.h"
#include "ops/cuda/positions.h"
#include "ops/cuda/scatter.h"
#include "ops/cuda/stream.h"
#include "ops/index/scatter_elements_op.h"

namespace tenon::ops {

template <typename T>
struct ScatterElementsCuda : cuda::ScatterKernel<ScatterElementsOp> {
  Status Run(const Call<ScatterElementsOp>& call, const Plan& plan) const {
    TENON_ASSIGN(
        const cuda::Positions positions,
        cuda::ElementPositions(call, call.op.axis.In(call.in.data.rank()),
                               cuda::FaultsOf(call)));
    return cuda::Scatter<T>(call, positions,
                            static_cast<ScatterReduction>(call.op.reduction));
  }
};

}  // namespace tenon::ops
