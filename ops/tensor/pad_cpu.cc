#include "ops/core/kernel.h"
#include "ops/cpu/copy/padded_copy.h"
#include "ops/tensor/listed_axes.h"
#include "ops/tensor/pad_op.h"

namespace tenon::ops {

struct PadCpu {
  using Plan = cpu::PaddedCopy;

  static cpu::PadMode Mode(const PadOp& op) {
    using enum PadOp::Mode;
    return op.mode == kReflect ? cpu::PadMode::kReflect
           : op.mode == kEdge  ? cpu::PadMode::kEdge
           : op.mode == kWrap  ? cpu::PadMode::kWrap
                               : cpu::PadMode::kConstant;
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
    plan.Run(call.in.data.raw(), value != nullptr ? value->raw() : nullptr,
             call.out.output.mutable_raw(), call.pool);
    return Ok();
  }
};

}  // namespace tenon::ops
