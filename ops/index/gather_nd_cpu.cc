#include "ops/core/kernel.h"
#include "ops/cpu/copy/take.h"
#include "ops/index/gather_nd_op.h"
#include "ops/index/positions.h"

namespace tenon::ops {

struct GatherNDCpu {
  struct Plan {
    AxisSplit split;  // With the batch axes and the indexed ones as one.
    uint64_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<GatherNDOp>& call) const {
    const Shape& data = call.in.data.shape();
    const size_t leading = call.op.batch_dims + call.in.indices.shape().back();
    return Plan{
        {1, Product(data.slice(0, leading)), Product(data.slice(leading))},
        ArrayBytes<int64_t>(CountTuples(call.in.indices))};
  }

  Status Run(const Call<GatherNDOp>& call, const Plan& plan) const {
    const Tensor& data = call.in.data;
    TENON_ASSIGN(const Positions positions,
                 SlicePositions(call.in.indices, data.shape(),
                                call.op.batch_dims, call.scratch));
    cpu::Take(data.raw(), plan.split, SizeOf(data.type()), positions,
              call.out.output.mutable_raw(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
