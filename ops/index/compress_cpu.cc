#include <span>

#include "ops/core/kernel.h"
#include "ops/cpu/copy/take.h"
#include "ops/index/compress_op.h"
#include "ops/index/optional_axis.h"

namespace tenon::ops {

struct CompressCpu {
  using Plan = ScratchPlan;

  Result<Plan> Reshape(const Call<CompressOp>& call) const {
    return Plan{ArrayBytes<int64_t>(call.in.condition.size())};
  }

  Status Run(const Call<CompressOp>& call, const Plan& plan) const {
    const std::span<const bool> condition = call.in.condition.values<bool>();
    auto* positions = reinterpret_cast<int64_t*>(call.scratch);
    int64_t count = 0;
    // Without a branch, which a random condition would mispredict.
    for (size_t i = 0; i < condition.size(); ++i) {
      positions[count] = i;
      count += condition[i] ? 1 : 0;
    }
    const Tensor& input = call.in.input;
    const AxisSplit split = SplitOrFlatten(input.shape(), call.op.axis);
    if (count > 0 && positions[count - 1] >= split.extent) {
      return Invalid("the condition holds at ", positions[count - 1],
                     ", but there are only ", split.extent, " slices");
    }
    TENON_ASSIGN(
        call.out.output,
        Tensor::Allocate(input.type(),
                         WithExtent(input.shape(), call.op.axis, count)));
    cpu::Take(input.raw(), split, SizeOf(input.type()),
              {positions, positions + count}, call.out.output.mutable_raw(),
              call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
