#include "ops/core/kernel.h"
#include "ops/cpu/copy/take.h"
#include "ops/index/gather_elements_op.h"
#include "ops/index/positions.h"

namespace tenon::ops {

struct GatherElementsCpu {
  using Plan = ScratchPlan;

  Result<Plan> Reshape(const Call<GatherElementsOp>& call) const {
    return Plan{call.in.indices.size() * sizeof(int64_t)};
  }

  Status Run(const Call<GatherElementsOp>& call, const Plan& plan) const {
    const Tensor& data = call.in.data;
    TENON_ASSIGN(const Positions positions,
                 ElementPositions(call.in.indices, data.shape(),
                                  call.op.axis.In(data.rank()), call.scratch,
                                  call.pool));
    cpu::Take(data.raw(), {1, data.size(), 1}, SizeOf(data.type()), positions,
              call.out.output.mutable_raw(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
