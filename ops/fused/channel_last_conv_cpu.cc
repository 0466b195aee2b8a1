#include <algorithm>
#include <optional>
#include <type_traits>

#include "ops/core/epilogue_of.h"
#include "ops/core/kernel.h"
#include "ops/core/window/window_of.h"
#include "ops/cpu/conv/conv.h"
#include "ops/cpu/conv/filter_profile.h"
#include "ops/cpu/conv/guarded_conv.h"
#include "ops/fused/channel_last_conv_op.h"
#include "ops/fused/cpu_filters.h"

namespace tenon::ops {

template <typename T>
class ChannelLastConvCpu {
  static constexpr bool kHasWinograd = std::is_same_v<T, float>;
  using ConvPlan =
      std::conditional_t<kHasWinograd, cpu::GuardedConvPlan, cpu::ConvPlan<T>>;

 public:
  struct Plan {
    ConvPlan conv;
    size_t scratch_bytes;
  };

  Status Create(const Setup<ChannelLastConvOp>& setup) {
    TENON_TRY(filters_.Create(setup, setup.in.w, setup.op.group));
    if constexpr (kHasWinograd) {
      const auto is_one = [](int64_t stride) { return stride == 1; };
      if (setup.op.winograd &&
          std::ranges::all_of(setup.op.window.strides, is_one) &&
          filters_.packed() != nullptr) {
        profile_ = cpu::FilterProfile::Of(
            filters_.packed(),
            FilterShapeOf(*setup.in.w.constant, setup.op.group), setup.pool,
            setup.allocator);
      }
    }
    return Ok();
  }

  Result<Plan> Reshape(const Call<ChannelLastConvOp>& call) const {
    const ConvPlan conv =
        PlanFor(WindowOf(SlidingWindow::Of(call.op), call.in.w.shape().slice(2),
                         call.in.x.shape(), call.out.y.shape()),
                FilterShapeOf(call.in.w, call.op.group), call.pool.threads());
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
  ConvPlan PlanFor(const Window& window, const cpu::FilterShape& shape,
                   int threads) const {
    if constexpr (kHasWinograd) {
      return {window, shape, threads, profile_};
    } else {
      return {window, shape, threads};
    }
  }

  CpuFilters<T> filters_;
  std::optional<cpu::FilterProfile> profile_;
};

}  // namespace tenon::ops
