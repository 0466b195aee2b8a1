// Concat's kernel, over any backend's copies.

#ifndef TENON_OPS_TENSOR_CONCAT_KERNEL_H_
#define TENON_OPS_TENSOR_CONCAT_KERNEL_H_

#include <vector>

#include "ops/core/kernel.h"
#include "ops/tensor/concat_op.h"
#include "ops/tensor/part_copies.h"

namespace tenon::ops {

template <typename Copies>
struct ConcatKernel {
  using Plan = std::vector<PartCopy<Copies>>;

  Result<Plan> Reshape(const Call<ConcatOp>& call) const {
    const Tensor& output = call.out.concat_result;
    return PlanPartCopies<Copies, Towards::kWhole>(
        output, call.in.inputs, call.op.axis.In(output.rank()));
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
