#include "ops/core/kernel.h"
#include "ops/cpu/conv/conv.h"
#include "ops/fused/channel_last_conv_op.h"
#include "ops/fused/cpu_filters.h"
#include "ops/fused/epilogue_of.h"
#include "ops/fused/window_of.h"

namespace tenon::ops {

template <typename T>
class ChannelLastConvCpu {
 public:
  struct Plan {
    cpu::ConvPlan<T> conv;
    size_t scratch_bytes;
  };

  Status Create(const Setup<ChannelLastConvOp>& setup) {
    return filters_.Create(setup);
  }

  Result<Plan> Reshape(const Call<ChannelLastConvOp>& call) const {
    const cpu::ConvPlan<T> conv(
        WindowOf(SlidingWindow::Of(call.op), call.in.w.shape().slice(2),
                 call.in.x.shape(), call.out.y.shape()),
        filters_.ShapeOf(call.in.w, call.op), call.pool.threads(),
        call.op.winograd);
    return Plan{conv, conv.scratch_bytes() + filters_.ScratchBytes(call)};
  }

  Status Run(const Call<ChannelLastConvOp>& call, const Plan& plan) const {
    plan.conv.Run({.input = call.in.x.data<T>(),
                   .packed_filters = filters_.Get(
                       call, call.scratch + plan.conv.scratch_bytes()),
                   .output = call.out.y.mutable_data<T>(),
                   .epilogue = EpilogueOf<T>(call)},
                  call.scratch, call.pool);
    return Ok();
  }

 private:
  CpuFilters<ChannelLastConvOp, T> filters_;
};

}  // namespace tenon::ops
