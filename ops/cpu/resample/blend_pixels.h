// A weighted sum of channel-last pixels, in vectors along the channels.

#ifndef TENON_OPS_CPU_RESAMPLE_BLEND_PIXELS_H_
#define TENON_OPS_CPU_RESAMPLE_BLEND_PIXELS_H_

#include <cstdint>
#include <span>

#include "ops/shared/sampling/axis_pixels.h"

namespace tenon::cpu {

// Sums in float32, starting from the pixel `start`, or from zeros if that is
// null. It may be `result`.
void BlendPixels(std::span<const WeightedPixel> pixels, const float* image,
                 int64_t channels, const float* start, float* result);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_RESAMPLE_BLEND_PIXELS_H_
