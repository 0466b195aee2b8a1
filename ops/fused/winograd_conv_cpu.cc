#include <optional>

#include "ops/core/kernel.h"
#include "ops/cpu/conv/filter_profile.h"
#include "ops/cpu/conv/guarded_conv.h"
#include "ops/cpu/conv/winograd_plan.h"
#include "ops/fused/cpu_convolution.h"
#include "ops/fused/winograd_conv_op.h"

namespace tenon::ops {

class WinogradConvCpu
    : public CpuConvolution<WinogradConvOp, float, cpu::GuardedConvPlan> {
 public:
  Status Create(const Setup<WinogradConvOp>& setup) {
    TENON_TRY(filters_.Create(setup, setup.in.w, /*groups=*/1));
    if (filters_.packed() == nullptr) return Ok();
    const Tensor& w = *setup.in.w.constant;
    const SlidingWindow sliding = SlidingWindow::Of(setup.op);
    TENON_TRY(CheckWindow(sliding, w.rank() - 2));
    Window window;
    for (size_t i = 0; i + 2 < w.rank(); ++i) {
      window.axes.push_back({.kernel = w.shape()[i + 2],
                             .stride = sliding.stride(i),
                             .dilation = sliding.dilation(i)});
    }
    const cpu::FilterShape shape = FilterShapeOf(w, /*groups=*/1);
    const auto axes =
        cpu::WinogradAxes::Of(window, shape.channels, shape.filters);
    if (!axes) return Ok();
    const auto profile = [&] {
      return cpu::FilterProfile::Store(
          cpu::FilterProfile::Of(filters_.packed(), shape, window, setup.pool,
                                 setup.allocator),
          setup.allocator);
    };
    TENON_ASSIGN(const Buffer stored,
                 setup.Pack({&setup.in.w},
                            {"filter profile", {axes->deep.kernel}}, profile));
    profile_ = cpu::FilterProfile::Restore(stored.get());
    return Ok();
  }

  Result<Plan> Reshape(const Call<WinogradConvOp>& call) const {
    return MakePlan(call, profile_);
  }

 private:
  std::optional<cpu::FilterProfile> profile_;
};

}  // namespace tenon::ops
