#include "ops/core/kernel.h"
#include "ops/cpu/copy/transpose.h"
#include "ops/tensor/space_to_depth_op.h"

namespace tenon::ops {

struct SpaceToDepthCpu {
  using Plan = cpu::Transposition;

  Result<Plan> Reshape(const Call<SpaceToDepthOp>& call) const {
    const Shape& input = call.in.input.shape();
    const Shape& output = call.out.output.shape();
    const int64_t block = call.op.blocksize;
    return Plan(Shape{input[0], input[1], output[2], block, output[3], block},
                Shape{0, 3, 5, 1, 2, 4}, SizeOf(call.in.input.type()));
  }

  Status Run(const Call<SpaceToDepthOp>& call, const Plan& plan) const {
    plan.Run(call.in.input.raw(), call.out.output.mutable_raw(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
