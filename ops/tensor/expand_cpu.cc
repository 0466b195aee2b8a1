#include "ops/core/kernel.h"
#include "ops/cpu/copy/strided_copy.h"
#include "ops/tensor/expand_op.h"

namespace tenon::ops {

struct ExpandCpu {
  using Plan = cpu::StridedCopy;

  Result<Plan> Reshape(const Call<ExpandOp>& call) const {
    const Tensor& output = call.out.output;
    Shape source(output.rank() - call.in.input.rank(), 1);
    source.append(call.in.input.shape());
    Shape strides = Strides(source);
    for (size_t axis = 0; axis < source.size(); ++axis) {
      if (source[axis] == 1) strides[axis] = 0;
    }
    return Plan(output.shape(), strides, SizeOf(output.type()));
  }

  Status Run(const Call<ExpandOp>& call, const Plan& plan) const {
    plan.Run(call.in.input.raw(), call.out.output.mutable_raw(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
