#include "ops/core/kernel.h"
#include "ops/cpu/copy/strided_copy.h"
#include "ops/tensor/tile_op.h"

namespace tenon::ops {

struct TileCpu {
  using Plan = cpu::StridedCopy;

  // Each axis gets another in front of it, along which the input stands still.
  Result<Plan> Reshape(const Call<TileOp>& call) const {
    const Tensor& input = call.in.input;
    const Shape dense = Strides(input.shape());
    Shape extents, strides;
    for (size_t axis = 0; axis < input.rank(); ++axis) {
      extents.push_back(call.in.repeats.data<int64_t>()[axis]);
      strides.push_back(0);
      extents.push_back(input.shape()[axis]);
      strides.push_back(dense[axis]);
    }
    return Plan(extents, strides, SizeOf(input.type()));
  }

  Status Run(const Call<TileOp>& call, const Plan& plan) const {
    plan.Run(call.in.input.raw(), call.out.output.mutable_raw(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
