// Tile's kernel, over any backend's copies.

#ifndef TENON_OPS_TENSOR_TILE_KERNEL_H_
#define TENON_OPS_TENSOR_TILE_KERNEL_H_

#include "ops/core/kernel.h"
#include "ops/tensor/tile_op.h"

namespace tenon::ops {

template <typename Copies>
struct TileKernel {
  using Plan = Copies::Strided;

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
    return Copies::Run(call, plan, call.in.input.raw(),
                       call.out.output.mutable_raw());
  }
};

}  // namespace tenon::ops

#endif  // TENON_OPS_TENSOR_TILE_KERNEL_H_
