// Interpolates a few channels at any position in an image with any number of
// axes, as ops/cpu/resample/sampler.h does.

#ifndef TENON_OPS_CUDA_SAMPLER_H_
#define TENON_OPS_CUDA_SAMPLER_H_

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <span>

#include "ops/cuda/number.h"
#include "ops/shared/sampling/axis_pixels.h"
#include "runtime/status.h"

namespace tenon::cuda {

// The channels that share a thread's search for pixels.
inline constexpr int kChannelsOfThread = 8;

// Up to kChannelsOfThread of one image.
template <typename T>
struct ChannelRun {
  const T* first;
  int64_t count;
  int64_t pixel_stride;
  int64_t channel_stride;
};

struct Sampler {
  static constexpr int kMaxAxes = 6;

  static Result<Sampler> Of(std::span<const int64_t> extents, Filter filter,
                            Border border) {
    if (extents.size() > kMaxAxes)
      return Unsupported("the GPU samples images of at most ", kMaxAxes,
                         " axes");
    Sampler sampler = {filter, border, static_cast<int>(extents.size())};
    std::ranges::copy(extents, sampler.extents);
    return sampler;
  }

  // Adds the channels' values to `sums`. `position(axis)` is called from the
  // last axis to the first.
  template <typename T, typename Position>
  __device__ void Add(Position position, const ChannelRun<T>& channels,
                      double (&sums)[kChannelsOfThread]) const {
    AxisPixels along[kMaxAxes];
    unsigned count = 1;
    for (int axis = axes - 1; axis >= 0; --axis) {
      along[axis] = AxisPixels(position(axis), extents[axis], filter, border);
      count *= along[axis].size();
    }
    for (unsigned i = 0; i < count; ++i) {
      WeightedPixel near = {0, 1};
      unsigned rest = i;
      for (int axis = 0; axis < axes; ++axis) {
        const unsigned size = along[axis].size();
        const WeightedPixel own = along[axis][rest % size];
        near = {near.pixel * extents[axis] + own.pixel,
                near.weight * own.weight};
        rest /= size;
      }
      const T* const values =
          channels.first + near.pixel * channels.pixel_stride;
#pragma unroll
      for (int c = 0; c < kChannelsOfThread; ++c) {
        if (c < channels.count)
          sums[c] += near.weight * Widen(values[c * channels.channel_stride]);
      }
    }
  }

  Filter filter;
  Border border;
  int axes;
  int64_t extents[kMaxAxes];
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_SAMPLER_H_
