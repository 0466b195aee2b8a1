#include "ops/cpu/conv/depthwise.h"

#include <cstdint>

#include "ops/cpu/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/conv/depthwise.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

using Tag = hn::ScalableTag<float>;
using Vector = hn::Vec<Tag>;
constexpr int64_t kLanes = hn::MaxLanes(Tag());

// Computes `kVectors` vectors of channels from `channel` on, for `kPixels`
// windows from `window` on. A ragged tile is the last, partial vector.
template <int kPixels, int kVectors, bool kRagged = false>
HWY_INLINE void ConvolveTile(const Depthwise& depthwise, const WindowSpan& span,
                             int64_t window, int64_t channel) {
  constexpr int kSums = kPixels * kVectors;
  const Tag d;
  const int64_t channels = depthwise.channels;
  // Sum `i` belongs to pixel i / kVectors.
  const auto load = [&](const float* pixels, int64_t stride, int i) HWY_ATTR {
    const float* source =
        pixels + i / kVectors * stride + i % kVectors * kLanes;
    return kRagged ? hn::LoadN(d, source, channels - channel)
                   : hn::LoadU(d, source);
  };
  const Epilogue<float> epilogue =
      depthwise.epilogue.From(span.output + window, channel);

  Vector sums[kSums];
#pragma unroll
  for (int i = 0; i < kSums; ++i) {
    sums[i] =
        epilogue.bias != nullptr ? load(epilogue.bias, 0, i) : hn::Zero(d);
  }
  const int64_t step = span.step * channels;
#pragma nounroll
  for (const Tap& tap : span.taps) {
    const float* input =
        depthwise.input + (tap.pixel * channels + window * step + channel);
    const float* weights = depthwise.weights + tap.index * channels + channel;
#pragma unroll
    for (int i = 0; i < kSums; ++i) {
      sums[i] = hn::MulAdd(load(input, step, i), load(weights, 0, i), sums[i]);
    }
  }

  if (epilogue.residual != nullptr) {
#pragma unroll
    for (int i = 0; i < kSums; ++i) {
      sums[i] = hn::Add(sums[i],
                        load(epilogue.residual, epilogue.residual_stride, i));
    }
  }
  if (epilogue.activation.kind == Activation::Kind::kClamp) {
    const Vector min = hn::Set(d, epilogue.activation.min);
    const Vector max = hn::Set(d, epilogue.activation.max);
#pragma unroll
    for (int i = 0; i < kSums; ++i) {
      sums[i] = ClampKeepingNan(sums[i], min, max);
    }
  }
  float* output =
      depthwise.output + (span.output + window) * channels + channel;
#pragma unroll
  for (int i = 0; i < kSums; ++i) {
    float* target = output + i / kVectors * channels + i % kVectors * kLanes;
    kRagged ? hn::StoreN(sums[i], d, target, channels - channel)
            : hn::StoreU(sums[i], d, target);
  }
}

// Eight sums hide the latency of each. Several pixels share their weights.
template <int kPixels>
HWY_NOINLINE void ConvolvePixels(const Depthwise depthwise,
                                 const WindowSpan span, int64_t window) {
  constexpr int kVectors = 8 / kPixels;
  const int64_t channels = depthwise.channels;
  int64_t channel = 0;
  for (; channel + kVectors * kLanes <= channels;
       channel += kVectors * kLanes) {
    ConvolveTile<kPixels, kVectors>(depthwise, span, window, channel);
  }
  for (; channel + kLanes <= channels; channel += kLanes) {
    ConvolveTile<kPixels, 1>(depthwise, span, window, channel);
  }
  if (channel < channels) {
    ConvolveTile<kPixels, 1, true>(depthwise, span, window, channel);
  }
  if (depthwise.epilogue.activation.needs_pass()) {
    depthwise.epilogue.activation.RunPass(
        depthwise.output + (span.output + window) * channels, kPixels, channels,
        channels);
  }
}

}  // namespace

void ConvolveDepthwise(const Depthwise& depthwise, const WindowSpan& span) {
  int64_t window = 0;
  for (; window + 4 <= span.count; window += 4) {
    ConvolvePixels<4>(depthwise, span, window);
  }
  for (; window < span.count; ++window) {
    ConvolvePixels<1>(depthwise, span, window);
  }
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

void ConvolveDepthwise(const Depthwise& depthwise, const WindowSpan& span) {
  TENON_DISPATCH(ConvolveDepthwise)(depthwise, span);
}

}  // namespace tenon::cpu
#endif
