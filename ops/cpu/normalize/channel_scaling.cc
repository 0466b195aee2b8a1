#include "ops/cpu/normalize/channel_scaling.h"

#include <cstdint>

#include "ops/cpu/dispatch.h"
#include "ops/cpu/prefetch_ahead.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/normalize/channel_scaling.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

template <bool kClamps>
HWY_FLATTEN void ScaleChannels(const ChannelScaling scaling, const float* input,
                               const FloatBlock output) {
  const FloatVector low = Splat(scaling.activation.min);
  const FloatVector high = Splat(scaling.activation.max);
  for (int64_t row = 0; row < output.rows; ++row) {
    const float* const from = input + row * output.columns;
    float* const to = output.values + row * output.stride;
    ForEachVector(output.columns, [&](auto at) HWY_ATTR {
      FloatVector y = at.Load(from);
      if (scaling.centers != nullptr) y = hn::Sub(y, at.Load(scaling.centers));
      y = hn::MulAdd(y, at.Load(scaling.factors), at.Load(scaling.shifts));
      if constexpr (kClamps) {
        y = hn::IfThenElse(hn::Lt(y, low), low, y);
        y = hn::IfThenElse(hn::Gt(y, high), high, y);
      } else {
        // The next block arrives while an activation works on this one.
        PrefetchAhead(from + at.index, output.rows * output.columns);
      }
      at.Store(y, to);
    });
  }
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

void ChannelScaling::Run(const float* input, const FloatBlock& output) const {
  const auto scale = activation.kind == Activation::Kind::kClamp
                         ? TENON_DISPATCH(ScaleChannels<true>)
                         : TENON_DISPATCH(ScaleChannels<false>);
  scale(*this, input, output);
  if (activation.needs_pass()) {
    activation.RunPass(output.values, output.rows, output.columns,
                       output.stride);
  }
}

}  // namespace tenon::cpu
#endif  // HWY_ONCE
