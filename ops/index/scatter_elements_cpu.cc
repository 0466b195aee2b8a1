#include "ops/core/kernel.h"
#include "ops/index/cpu_scatter.h"
#include "ops/index/positions.h"
#include "ops/index/scatter_elements_op.h"

namespace tenon::ops {

struct ScatterElementsCpu {
  using Plan = ScratchPlan;

  static Scattering Of(const Call<ScatterElementsOp>& call) {
    return {call.in.data, call.in.updates,
            static_cast<ScatterReduction>(call.op.reduction)};
  }

  Result<Plan> Reshape(const Call<ScatterElementsOp>& call) const {
    return Plan{ArrayBytes<int64_t>(call.in.indices.size()) +
                Of(call).ScratchBytes()};
  }

  Status Run(const Call<ScatterElementsOp>& call, const Plan& plan) const {
    const Shape& shape = call.in.data.shape();
    TENON_ASSIGN(
        const Positions positions,
        ElementPositions(call.in.indices, shape, call.op.axis.In(shape.size()),
                         call.scratch, call.pool));
    Of(call).Run(positions, call.out.output,
                 call.scratch + positions.size_bytes(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
