#include "ops/core/kernel.h"
#include "ops/cpu/copy/strided_copy.h"
#include "ops/tensor/constant_of_shape_op.h"

namespace tenon::ops {

struct ConstantOfShapeCpu {
  using Plan = cpu::StridedCopy;

  Result<Plan> Reshape(const Call<ConstantOfShapeOp>& call) const {
    const Tensor& output = call.out.output;
    return Plan(Shape{output.size()}, Shape{0}, SizeOf(output.type()));
  }

  Status Run(const Call<ConstantOfShapeOp>& call, const Plan& plan) const {
    constexpr float kZero = 0;
    const void* value = &kZero;
    if (call.op.value) value = call.op.value->raw();
    plan.Run(value, call.out.output.mutable_raw(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
