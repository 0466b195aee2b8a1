#include <optional>
#include <utility>

#include "ops/core/window/window_of.h"
#include "ops/cpu/conv/bottleneck.h"
#include "ops/cpu/conv/conv.h"
#include "ops/fused/epilogue_of.h"

namespace tenon::ops {

class ChannelLastBottleneckCpu {
 public:
  using Operator = ChannelLastBottleneckOp;

  struct Plan {
    cpu::BottleneckPlan bottleneck;
    size_t scratch_bytes;
  };

  Status Create(const Setup<Operator>& setup) {
    TENON_TRY(before_.Create(setup, setup.in.w_before, 1));
    TENON_TRY(depthwise_.Create(setup, &setup.in.w, setup.op.group));
    return after_.Create(setup, setup.in.w_after, 1);
  }

  Result<Plan> Reshape(const Call<Operator>& call) const {
    if (before_.is_lacking || depthwise_.is_lacking || after_.is_lacking)
      return Unsupported("the weights must be constant, and not empty");
    cpu::BottleneckPlan plan(
        WindowOf(SlidingWindow::Of(call.op), call.in.w.shape().slice(2),
                 call.in.x.shape(), call.out.y.shape()),
        Layers(call), call.pool.threads());
    const size_t scratch_bytes = plan.scratch_bytes();
    return Plan{std::move(plan), scratch_bytes};
  }

  Status Run(const Call<Operator>& call, const Plan& plan) const {
    plan.bottleneck.Run(Layers(call), call.in.x.data<float>(),
                        call.out.y.mutable_data<float>(), call.scratch,
                        call.pool);
    return Ok();
  }

 private:
  struct Filters {
    Status Create(const Setup<Operator>& setup, const Fact* w, int64_t groups) {
      is_lacking = w != nullptr && (!w->constant || w->rank() != 4 ||
                                    w->constant->size() == 0 ||
                                    w->constant->shape()[0] % groups != 0);
      if (w == nullptr || is_lacking) return Ok();
      const Shape& extents = w->constant->shape();
      shape = {groups, extents[0] / groups, extents[1],
               extents[2] * extents[3]};
      TENON_ASSIGN(packed, cpu::PackedFilters<float>::Pack(
                               w->constant->data<float>(), shape, setup.pool));
      setup.MarkPacked(*w);
      return Ok();
    }

    cpu::BottleneckLayer With(const Tensor* bias, const Tensor* residual,
                              Activation activation) const {
      return {shape,
              packed ? packed->data() : nullptr,
              {DataOrNull<float>(bias), DataOrNull<float>(residual),
               shape.filters, activation}};
    }

    cpu::FilterShape shape;
    std::optional<cpu::PackedFilters<float>> packed;
    bool is_lacking = false;
  };

  cpu::Bottleneck Layers(const Call<Operator>& call) const {
    const Activation activation = ActivationOf(call.op);
    return {before_.With(call.in.b_before, nullptr, activation),
            depthwise_.With(call.in.b, nullptr, activation),
            after_.With(call.in.b_after, call.in.residual, {})};
  }

  Filters before_;
  Filters depthwise_;
  Filters after_;
};

}  // namespace tenon::ops
