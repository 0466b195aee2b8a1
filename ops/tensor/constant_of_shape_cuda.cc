#include "ops/core/kernel.h"
#include "ops/cuda/copies.h"
#include "ops/tensor/constant_of_shape_op.h"

namespace tenon::ops {

struct ConstantOfShapeCuda {
  Status Run(const Call<ConstantOfShapeOp>& call) const {
    constexpr float kZero = 0;
    const void* value = &kZero;
    if (call.op.value) value = call.op.value->raw();
    return cuda::Fill(value, call.out.output, call.stream);
  }
};

}  // namespace tenon::ops
