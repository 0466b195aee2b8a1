// Split's kernel, over any backend's copies.

#ifndef TENON_OPS_TENSOR_SPLIT_KERNEL_H_
#define TENON_OPS_TENSOR_SPLIT_KERNEL_H_

#include <vector>

#include "ops/core/kernel.h"
#include "ops/tensor/split_op.h"

namespace tenon::ops {

template <typename Copies>
struct SplitKernel {
  struct Part {
    size_t output;
    size_t offset;  // In bytes, of its first element in the input.
    Copies::Strided copy;
  };
  using Plan = std::vector<Part>;

  Result<Plan> Reshape(const Call<SplitOp>& call) const {
    const Tensor& input = call.in.input;
    const size_t axis = call.op.axis.In(input.rank());
    const size_t size = SizeOf(input.type());
    const Shape strides = Strides(input.shape());
    Plan parts;
    size_t offset = 0;
    for (size_t i = 0; i < call.out.outputs.size(); ++i) {
      const Shape& shape = call.out.outputs[i].shape();
      if (shape[axis] == 0) continue;
      parts.push_back({i, offset, {shape, strides, size}});
      offset += shape[axis] * strides[axis] * size;
    }
    return parts;
  }

  Status Run(const Call<SplitOp>& call, const Plan& parts) const {
    for (const auto& [output, offset, copy] : parts) {
      TENON_TRY(Copies::Run(call, copy, call.in.input.raw() + offset,
                            call.out.outputs[output].mutable_raw()));
    }
    return Ok();
  }
};

}  // namespace tenon::ops

#endif  // TENON_OPS_TENSOR_SPLIT_KERNEL_H_
