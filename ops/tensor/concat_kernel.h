// Concat's kernel, over any backend's copies.

#ifndef TENON_OPS_TENSOR_CONCAT_KERNEL_H_
#define TENON_OPS_TENSOR_CONCAT_KERNEL_H_

#include <vector>

#include "ops/core/kernel.h"
#include "ops/tensor/concat_op.h"

namespace tenon::ops {

template <typename Copies>
struct ConcatKernel {
  struct Part {
    size_t input;
    size_t offset;  // In bytes, of its first element in the output.
    Copies::Strided copy;
  };
  using Plan = std::vector<Part>;

  Result<Plan> Reshape(const Call<ConcatOp>& call) const {
    const Tensor& output = call.out.concat_result;
    const size_t axis = call.op.axis.In(output.rank());
    const size_t size = SizeOf(output.type());
    const Shape strides = Strides(output.shape());
    Plan parts;
    size_t offset = 0;
    for (size_t i = 0; i < call.in.inputs.size(); ++i) {
      const Shape& shape = call.in.inputs[i].shape();
      if (shape[axis] == 0) continue;
      parts.push_back({i, offset, {shape, Strides(shape), strides, size}});
      offset += shape[axis] * strides[axis] * size;
    }
    return parts;
  }

  Status Run(const Call<ConcatOp>& call, const Plan& parts) const {
    std::byte* output = call.out.concat_result.mutable_raw();
    for (const auto& [input, offset, copy] : parts) {
      TENON_TRY(Copies::Run(call, copy, call.in.inputs[input].raw(),
                            output + offset));
    }
    return Ok();
  }
};

}  // namespace tenon::ops

#endif  // TENON_OPS_TENSOR_CONCAT_KERNEL_H_
