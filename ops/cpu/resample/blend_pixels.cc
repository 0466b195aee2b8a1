#include "ops/cpu/resample/blend_pixels.h"

#include "ops/cpu/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/resample/blend_pixels.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

// The channels `at`, and those of the next `kVectors - 1` vectors.
template <int kVectors, typename At>
HWY_INLINE void BlendVectors(At at, std::span<const WeightedPixel> pixels,
                             const float* image, int64_t channels,
                             const float* start, float* result) {
  const int64_t lanes = hn::Lanes(FloatTag());
  FloatVector sums[kVectors];
  for (int v = 0; v < kVectors; ++v)
    sums[v] = start != nullptr ? at.Load(start + v * lanes) : Splat(0);
#pragma nounroll
  for (const auto& [pixel, weight] : pixels) {
    const FloatVector factor = Splat(static_cast<float>(weight));
    const float* const values = image + pixel * channels;
    for (int v = 0; v < kVectors; ++v)
      sums[v] = hn::MulAdd(at.Load(values + v * lanes), factor, sums[v]);
  }
  for (int v = 0; v < kVectors; ++v) at.Store(sums[v], result + v * lanes);
}

HWY_FLATTEN void BlendChannels(std::span<const WeightedPixel> pixels,
                               const float* image, int64_t channels,
                               const float* start, float* result) {
  const int64_t lanes = hn::Lanes(FloatTag());
  int64_t i = 0;
  for (; i + 8 * lanes <= channels; i += 8 * lanes)
    BlendVectors<8>(WholeVector{i}, pixels, image, channels, start, result);
  for (; i + 2 * lanes <= channels; i += 2 * lanes)
    BlendVectors<2>(WholeVector{i}, pixels, image, channels, start, result);
  for (; i < channels; i += lanes) {
    const size_t count = HWY_MIN(lanes, channels - i);
    BlendVectors<1>(PartialVector{i, count}, pixels, image, channels, start,
                    result);
  }
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

void BlendPixels(std::span<const WeightedPixel> pixels, const float* image,
                 int64_t channels, const float* start, float* result) {
  TENON_DISPATCH(BlendChannels)(pixels, image, channels, start, result);
}

}  // namespace tenon::cpu
#endif  // HWY_ONCE
