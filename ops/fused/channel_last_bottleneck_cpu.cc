
#include "ops/core/epilogue_of.h"
#include "ops/core/kernel.h"
#include "ops/core/window/window_of.h"
#include "ops/cpu/conv/bottleneck.h"
#include "ops/cpu/conv/conv.h"
#include "ops/fused/channel_last_bottleneck_op.h"
#include "ops/fused/cpu_filters.h"

namespace tenon::ops {

class ChannelLastBottleneckCpu {
 public:
  using Operator = ChannelLastBottleneckOp;

  using Plan = cpu::BottleneckPlan;

  Status Create(const Setup<Operator>& setup) {
    TENON_TRY(before_.Create(setup, setup.in.w_before, 1));
    TENON_TRY(depthwise_.Create(setup, &setup.in.w, setup.op.group));
    return after_.Create(setup, setup.in.w_after, 1);
  }

  Result<Plan> Reshape(const Call<Operator>& call) const {
    if (before_.is_lacking || depthwise_.is_lacking || after_.is_lacking)
      return Unsupported("the weights must be constant, and not empty");
    return Plan(WindowOf(SlidingWindow::Of(call.op), call.in.w.shape().slice(2),
                         call.in.x.shape(), call.out.y.shape()),
                Layers(call), call.pool.threads());
  }

  Status Run(const Call<Operator>& call, const Plan& plan) const {
    plan.Run(Layers(call), call.in.x.data<float>(),
             call.out.y.mutable_data<float>(), call.scratch, call.pool);
    return Ok();
  }

 private:
  struct Filters {
    Status Create(const KernelSetup& setup, const Fact* w, int64_t groups) {
      if (w == nullptr) return Ok();
      TENON_TRY(filters.Create(setup, *w, groups));
      is_lacking = filters.packed() == nullptr;
      if (!is_lacking) shape = FilterShapeOf(*w->constant, groups);
      return Ok();
    }

    cpu::BottleneckLayer With(const Tensor* bias, const Tensor* residual,
                              Activation activation) const {
      return {shape,
              filters.packed(),
              {DataOrNull<float>(bias), DataOrNull<float>(residual),
               shape.filters, activation}};
    }

    cpu::FilterShape shape;
    CpuFilters<float> filters;
    bool is_lacking = false;
  };

  cpu::Bottleneck Layers(const Call<Operator>& call) const {
    const Activation activation = ActivationOf(call.op.activation);
    return {before_.With(call.in.b_before, nullptr, activation),
            depthwise_.With(call.in.b, nullptr, activation),
            after_.With(call.in.b_after, call.in.residual, {})};
  }

  Filters before_;
  Filters depthwise_;
  Filters after_;
};

}  // namespace tenon::ops
