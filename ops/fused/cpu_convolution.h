// The stages that the CPU's kernels of a channel-last convolution share.

#ifndef TENON_OPS_FUSED_CPU_CONVOLUTION_H_
#define TENON_OPS_FUSED_CPU_CONVOLUTION_H_

#include <cstddef>

#include "ops/core/epilogue_of.h"
#include "ops/core/kernel.h"
#include "ops/core/window/window_of.h"
#include "ops/fused/cpu_filters.h"

namespace tenon::ops {

template <typename O, typename T, typename ConvPlan>
class CpuConvolution {
 public:
  struct Plan {
    ConvPlan conv;
    uint64_t scratch_bytes;
  };

  Status Run(const Call<O>& call, const Plan& plan) const {
    plan.conv.Run({.input = call.in.x.template data<T>(),
                   .packed_filters = filters_.Get(
                       call, call.scratch + plan.conv.scratch_bytes()),
                   .output = call.out.y.template mutable_data<T>(),
                   .epilogue = EpilogueOf<T>(call)},
                  call.scratch, call.pool);
    return Ok();
  }

 protected:
  // `extras` go to the plan's constructor.
  Plan MakePlan(const Call<O>& call, const auto&... extras) const {
    const ConvPlan conv(
        WindowOf(SlidingWindow::Of(call.op), call.in.w.shape().slice(2),
                 call.in.x.shape(), call.out.y.shape()),
        FilterShapeOf(call.in.w, GroupsOf(call.op)), call.pool.threads(),
        extras...);
    return {conv, conv.scratch_bytes() + filters_.ScratchBytes(call)};
  }

  CpuFilters<T> filters_;
};

}  // namespace tenon::ops

#endif  // TENON_OPS_FUSED_CPU_CONVOLUTION_H_
