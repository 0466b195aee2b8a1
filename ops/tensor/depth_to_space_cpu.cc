#include "ops/core/kernel.h"
#include "ops/cpu/copy/transpose.h"
#include "ops/tensor/depth_to_space_op.h"

namespace tenon::ops {

struct DepthToSpaceCpu {
  using Plan = cpu::Transposition;

  Result<Plan> Reshape(const Call<DepthToSpaceOp>& call) const {
    const Shape& input = call.in.input.shape();
    const int64_t block = call.op.blocksize;
    const int64_t channels = call.out.output.shape()[1];
    const size_t size = SizeOf(call.in.input.type());
    if (call.op.mode == DepthToSpaceOp::Mode::kDcr) {
      return Plan(Shape{input[0], block, block, channels, input[2], input[3]},
                  Shape{0, 3, 4, 1, 5, 2}, size);
    }
    return Plan(Shape{input[0], channels, block, block, input[2], input[3]},
                Shape{0, 1, 4, 2, 5, 3}, size);
  }

  Status Run(const Call<DepthToSpaceOp>& call, const Plan& plan) const {
    plan.Run(call.in.input.raw(), call.out.output.mutable_raw(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
