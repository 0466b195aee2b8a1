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
#include "runtime/base/status.h"

namespace tenon::cuda {

// The channels that share a thread's search for pixels.
inline constexpr int kChannelsOfThread = 8;

// Up to kChannelsOfThread of one image.
template <typename T>
struct ChannelRun {
  __device__ void AddTo(double (&sums)[kChannelsOfThread],
                        WeightedPixel near) const {
    const T* const values = first + near.pixel * pixel_stride;
#pragma unroll
    for (int c = 0; c < kChannelsOfThread; ++c) {
      if (c < count) sums[c] += near.weight * Widen(values[c * channel_stride]);
    }
  }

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
    const double x = position(axes - 1), y = axes > 1 ? position(axes - 2) : 0;
    // Most points of a bilinear sampling need no table in local memory.
    if (axes == 2 && filter.kind == Filter::Kind::kLinear && x >= 0 &&
        x < extents[1] - 1 && y >= 0 && y < extents[0] - 1) {
      const auto left = static_cast<int64_t>(x), top = static_cast<int64_t>(y);
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const int64_t column = left + i % 2, row = top + i / 2;
        const double weight =
            WeightAt(filter, y - row) * WeightAt(filter, x - column);
        if (weight != 0)
          channels.AddTo(sums, {row * extents[1] + column, weight});
      }
      return;
    }
    AxisPixels along[kMaxAxes];
    unsigned count = 1;
    for (int axis = axes - 1; axis >= 0; --axis) {
      const double place = axis == axes - 1   ? x
                           : axis == axes - 2 ? y
                                              : position(axis);
      along[axis] = AxisPixels(place, extents[axis], filter, border);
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
      channels.AddTo(sums, near);
    }
  }

  Filter filter;
  Border border;
  int axes;
  int64_t extents[kMaxAxes];
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_SAMPLER_H_
