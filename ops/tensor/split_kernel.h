// Split's kernel, over any backend's copies.

#ifndef TENON_OPS_TENSOR_SPLIT_KERNEL_H_
#define TENON_OPS_TENSOR_SPLIT_KERNEL_H_

#include <vector>

#include "ops/core/kernel.h"
#include "ops/tensor/part_copies.h"
#include "ops/tensor/split_op.h"

namespace tenon::ops {

template <typename Copies>
struct SplitKernel {
  using Plan = std::vector<PartCopy<Copies>>;

  Result<Plan> Reshape(const Call<SplitOp>& call) const {
    const Tensor& input = call.in.input;
    return PlanPartCopies<Copies, Towards::kParts>(
        input, call.out.outputs, call.op.axis.In(input.rank()));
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
