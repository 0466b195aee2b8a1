#include "ops/core/kernel.h"
#include "ops/cpu/copy/take.h"
#include "ops/index/positions.h"
#include "ops/tensor/gather_op.h"

namespace tenon::ops {

struct GatherCpu {
  using Plan = ScratchPlan;

  Result<Plan> Reshape(const Call<GatherOp>& call) const {
    return Plan{ArrayBytes<int64_t>(call.in.indices.size())};
  }

  Status Run(const Call<GatherOp>& call, const Plan& plan) const {
    const Tensor& data = call.in.data;
    const size_t axis = call.op.axis.In(data.rank());
    TENON_ASSIGN(
        const Positions positions,
        AxisPositions(call.in.indices, data.shape(), axis, call.scratch));
    cpu::Take(data.raw(), SplitAt(data.shape(), axis), SizeOf(data.type()),
              positions, call.out.output.mutable_raw(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
