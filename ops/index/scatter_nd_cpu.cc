#include "ops/core/kernel.h"
#include "ops/index/cpu_scatter.h"
#include "ops/index/positions.h"
#include "ops/index/scatter_nd_op.h"

namespace tenon::ops {

struct ScatterNDCpu {
  using Plan = ScratchPlan;

  static Scattering Of(const Call<ScatterNDOp>& call) {
    return {call.in.data, call.in.updates,
            static_cast<ScatterReduction>(call.op.reduction)};
  }

  Result<Plan> Reshape(const Call<ScatterNDOp>& call) const {
    return Plan{ArrayBytes<int64_t>(CountTuples(call.in.indices)) +
                Of(call).ScratchBytes()};
  }

  Status Run(const Call<ScatterNDOp>& call, const Plan& plan) const {
    TENON_ASSIGN(const Positions positions,
                 SlicePositions(call.in.indices, call.in.data.shape(),
                                /*batch_axes=*/0, call.scratch));
    Of(call).Run(positions, call.out.output,
                 call.scratch + positions.size_bytes(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
