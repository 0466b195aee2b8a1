#include <vector>

#include "ops/core/kernel.h"
#include "ops/cpu/copy/strided_copy.h"
#include "ops/tensor/split_op.h"

namespace tenon::ops {

struct SplitCpu {
  struct Part {
    size_t output;
    size_t offset;  // In bytes, of its first element in the input.
    cpu::StridedCopy copy;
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
      copy.Run(call.in.input.raw() + offset,
               call.out.outputs[output].mutable_raw(), call.pool);
    }
    return Ok();
  }
};

}  // namespace tenon::ops
