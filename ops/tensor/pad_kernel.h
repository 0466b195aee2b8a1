// Pad's kernel, over any backend's copies.

#ifndef TENON_OPS_TENSOR_PAD_KERNEL_H_
#define TENON_OPS_TENSOR_PAD_KERNEL_H_

#include "ops/core/kernel.h"
#include "ops/shared/pad_mode.h"
#include "ops/tensor/listed_axes.h"
#include "ops/tensor/pad_op.h"

namespace tenon::ops {

template <typename Copies>
struct PadKernel {
  using Plan = Copies::Padded;

  static PadMode Mode(const PadOp& op) {
    using enum PadOp::Mode;
    return op.mode == kReflect ? PadMode::kReflect
           : op.mode == kEdge  ? PadMode::kEdge
           : op.mode == kWrap  ? PadMode::kWrap
                               : PadMode::kConstant;
  }

  Result<Plan> Reshape(const Call<PadOp>& call) const {
    const Tensor& data = call.in.data;
    std::optional<Shape> stated;
    if (call.in.axes != nullptr) {
      stated = KnownIntegers(Fact::Of(*call.in.axes));
    }
    TENON_ASSIGN(const Shape axes, ListedAxes(stated, data.rank()));
    Shape origin(data.rank(), 0);
    for (size_t i = 0; i < axes.size(); ++i) {
      origin[axes[i]] = call.in.pads.data<int64_t>()[i];
    }
    return Plan(data.shape(), call.out.output.shape(), origin, Mode(call.op),
                SizeOf(data.type()));
  }

  Status Run(const Call<PadOp>& call, const Plan& plan) const {
    const Tensor* value = call.in.constant_value;
    return Copies::Run(call, plan, call.in.data.raw(),
                       value != nullptr ? value->raw() : nullptr,
                       call.out.output.mutable_raw());
  }
};

}  // namespace tenon::ops

#endif  // TENON_OPS_TENSOR_PAD_KERNEL_H_
