#include "ops/cpu/pool/pool_float.h"

#include <cstdint>

#include "ops/cpu/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/pool/pool_float.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

struct Maximum {
  template <typename D>
  HWY_INLINE auto Start(D d) const {
    return hn::Neg(hn::Inf(d));
  }
  template <typename V>
  HWY_INLINE V Combine(V maximum, V value) const {
    return MaxOrNan(maximum, value);
  }
  template <typename D, typename V>
  HWY_INLINE V Finish(D d, V maximum) const {
    return maximum;
  }
};

struct Mean {
  template <typename D>
  HWY_INLINE auto Start(D d) const {
    return hn::Zero(d);
  }
  template <typename V>
  HWY_INLINE V Combine(V sum, V value) const {
    return hn::Add(sum, value);
  }
  template <typename D, typename V>
  HWY_INLINE V Finish(D d, V sum) const {
    return hn::Div(sum, hn::Set(d, divisor));
  }

  float divisor;
};

// Pools one window's channels from `channel` on, for as long as `kVectors`
// whole vectors remain. Returns the first channel that is left.
template <int kVectors, typename D, typename Reduction>
HWY_INLINE int64_t PoolChannels(D d, Reduction reduction,
                                std::span<const Tap> taps, int64_t channels,
                                const float* input, int64_t shift,
                                int64_t channel, float* results) {
  constexpr int64_t kLanes = hn::MaxLanes(D());
  for (; channel + kVectors * kLanes <= channels;
       channel += kVectors * kLanes) {
    hn::Vec<D> folded[kVectors];
#pragma unroll
    for (int v = 0; v < kVectors; ++v) folded[v] = reduction.Start(d);
#pragma nounroll
    for (const Tap& tap : taps) {
      const float* values = input + (tap.pixel + shift) * channels + channel;
#pragma unroll
      for (int v = 0; v < kVectors; ++v) {
        folded[v] =
            reduction.Combine(folded[v], hn::LoadU(d, values + v * kLanes));
      }
    }
#pragma unroll
    for (int v = 0; v < kVectors; ++v) {
      hn::StoreU(reduction.Finish(d, folded[v]), d,
                 results + channel + v * kLanes);
    }
  }
  return channel;
}

// Pools all channels from `channel` on, in the widest vectors that a pixel
// fills. The last one overlaps those before it.
template <typename D, typename Reduction>
HWY_INLINE void PoolRest(D d, Reduction reduction, std::span<const Tap> taps,
                         int64_t channels, const float* input, int64_t shift,
                         int64_t channel, float* results) {
  constexpr int64_t kLanes = hn::MaxLanes(D());
  if constexpr (kLanes > 1) {
    if (channels < kLanes) {
      return PoolRest(hn::CappedTag<float, (kLanes > 4 ? kLanes / 2 : 1)>(),
                      reduction, taps, channels, input, shift, channel,
                      results);
    }
  }
  while (channel < channels) {
    channel = PoolChannels<1>(d, reduction, taps, channels, input, shift,
                              HWY_MIN(channel, channels - kLanes), results);
  }
}

template <typename Reduction>
void PoolWindowSpan(Reduction reduction, const WindowSpan& span,
                    int64_t channels, const float* input, float* output) {
  const hn::ScalableTag<float> whole;
  const std::span<const Tap> taps = span.taps;
  for (int64_t i = 0; i < span.count; ++i) {
    const int64_t shift = i * span.step;
    float* results = output + (span.output + i) * channels;
    const int64_t channel = PoolChannels<4>(whole, reduction, taps, channels,
                                            input, shift, 0, results);
    PoolRest(whole, reduction, taps, channels, input, shift, channel, results);
  }
}

}  // namespace

void MaxOfWindowSpan(const WindowSpan& span, int64_t channels,
                     const float* input, float* output) {
  PoolWindowSpan(Maximum(), span, channels, input, output);
}

void AverageOfWindowSpan(const WindowSpan& span, int64_t channels,
                         const float* input, float divisor, float* output) {
  PoolWindowSpan(Mean{divisor}, span, channels, input, output);
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

void MaxOfWindowSpan(const WindowSpan& span, int64_t channels,
                     const float* input, float* output) {
  TENON_DISPATCH(MaxOfWindowSpan)(span, channels, input, output);
}

void AverageOfWindowSpan(const WindowSpan& span, int64_t channels,
                         const float* input, float divisor, float* output) {
  TENON_DISPATCH(AverageOfWindowSpan)(span, channels, input, divisor, output);
}

}  // namespace tenon::cpu
#endif
