#include "ops/core/kernel.h"
#include "ops/cuda/compaction.h"
#include "ops/cuda/positions.h"
#include "ops/index/compress_op.h"
#include "ops/index/optional_axis.h"

namespace tenon::ops {

struct CompressCuda {
  using Plan = ScratchPlan;

  Result<Plan> Reshape(const Call<CompressOp>& call) const {
    return Plan{cuda::MarkedScratchBytes(call.in.condition.size())};
  }

  Status Run(const Call<CompressOp>& call, const Plan& /*plan*/) const {
    const Tensor &input = call.in.input, &condition = call.in.condition;
    const AxisSplit split = SplitOrFlatten(input.shape(), call.op.axis);
    TENON_ASSIGN(const cuda::Positions kept,
                 cuda::ListMarked(condition.data<bool>(), condition.size(),
                                  call.scratch, call));
    if (kept.count > 0 && condition.size() > split.extent) {
      int64_t last = 0;
      TENON_TRY(call.stream.Copy(&last, Host(), kept.data + kept.count - 1,
                                 call.device, sizeof last));
      if (last >= split.extent)
        return Invalid("the condition holds at ", last, ", but there are only ",
                       split.extent, " slices");
    }
    TENON_ASSIGN(
        call.out.output,
        Tensor::Allocate(input.type(),
                         WithExtent(input.shape(), call.op.axis, kept.count),
                         call.device));
    return cuda::Take(call, split, kept);
  }
};

}  // namespace tenon::ops
