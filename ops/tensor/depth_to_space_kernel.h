// DepthToSpace's kernel, over any backend's copies.

#ifndef TENON_OPS_TENSOR_DEPTH_TO_SPACE_KERNEL_H_
#define TENON_OPS_TENSOR_DEPTH_TO_SPACE_KERNEL_H_

#include "ops/core/kernel.h"
#include "ops/tensor/depth_to_space_op.h"

namespace tenon::ops {

template <typename Copies>
struct DepthToSpaceKernel {
  using Plan = Copies::Transposed;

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
    return Copies::Run(call, plan, call.in.input.raw(),
                       call.out.output.mutable_raw());
  }
};

}  // namespace tenon::ops

#endif  // TENON_OPS_TENSOR_DEPTH_TO_SPACE_KERNEL_H_
