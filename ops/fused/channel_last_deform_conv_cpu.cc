#include "ops/core/kernel.h"
#include "ops/core/window/window_of.h"
#include "ops/cpu/conv/deform_conv.h"
#include "ops/fused/channel_last_deform_conv_op.h"
#include "ops/fused/cpu_filters.h"

namespace tenon::ops {

template <typename T>
class ChannelLastDeformConvCpu {
 public:
  using Operator = ChannelLastDeformConvOp;

  struct Plan {
    cpu::DeformConvPlan<T> conv;
    uint64_t scratch_bytes;
  };

  Status Create(const Setup<Operator>& setup) {
    return filters_.Create(setup, setup.in.w, setup.op.group);
  }

  Result<Plan> Reshape(const Call<Operator>& call) const {
    const cpu::DeformConvPlan<T> conv(
        WindowOf(SlidingWindow::Of(call.op), call.in.w.shape().slice(2),
                 call.in.x.shape(), call.out.y.shape()),
        FilterShapeOf(call.in.w, call.op.group), call.op.offset_group,
        call.pool.threads());
    return Plan{conv, conv.scratch_bytes() + filters_.ScratchBytes(call)};
  }

  Status Run(const Call<Operator>& call, const Plan& plan) const {
    plan.conv.Run({.input = call.in.x.data<T>(),
                   .packed_filters = filters_.Get(
                       call, call.scratch + plan.conv.scratch_bytes()),
                   .output = call.out.y.mutable_data<T>(),
                   .epilogue = {.bias = DataOrNull<T>(call.in.b)}},
                  {.offsets = call.in.offset.data<T>(),
                   .mask = DataOrNull<T>(call.in.mask)},
                  call.scratch, call.pool);
    return Ok();
  }

 private:
  CpuFilters<T> filters_;
};

}  // namespace tenon::ops
