// SpaceToDepth's kernel, over any backend's copies.

#ifndef TENON_OPS_TENSOR_SPACE_TO_DEPTH_KERNEL_H_
#define TENON_OPS_TENSOR_SPACE_TO_DEPTH_KERNEL_H_

#include "ops/core/kernel.h"
#include "ops/tensor/space_to_depth_op.h"

namespace tenon::ops {

template <typename Copies>
struct SpaceToDepthKernel {
  using Plan = Copies::Transposed;

  Result<Plan> Reshape(const Call<SpaceToDepthOp>& call) const {
    const Shape& input = call.in.input.shape();
    const Shape& output = call.out.output.shape();
    const int64_t block = call.op.blocksize;
    const Shape order = call.op.mode == SpaceToDepthOp::Mode::kDcr
                            ? Shape{0, 3, 5, 1, 2, 4}
                            : Shape{0, 1, 3, 5, 2, 4};
    return Plan(Shape{input[0], input[1], output[2], block, output[3], block},
                order, SizeOf(call.in.input.type()));
  }

  Status Run(const Call<SpaceToDepthOp>& call, const Plan& plan) const {
    return Copies::Run(call, plan, call.in.input.raw(),
                       call.out.output.mutable_raw());
  }
};

}  // namespace tenon::ops

#endif  // TENON_OPS_TENSOR_SPACE_TO_DEPTH_KERNEL_H_
