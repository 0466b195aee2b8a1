// A sliding window in a form that a kernel can take as an argument. It has at
// least two axes, of which the first may be of one pixel.

#ifndef TENON_OPS_CUDA_VOLUME_H_
#define TENON_OPS_CUDA_VOLUME_H_

#include <algorithm>
#include <cstdint>

#include "ops/shared/host_device.h"
#include "ops/shared/window.h"
#include "runtime/base/status.h"

namespace tenon::cuda {

struct Volume {
  static constexpr int kMaxAxes = 14;

  static Result<Volume> Of(const Window& window) {
    if (window.axes.size() > kMaxAxes)
      return Unsupported("the GPU's windows have at most ", kMaxAxes, " axes");
    Volume volume = {window.images, std::max<int>(window.axes.size(), 2)};
    std::copy_backward(window.axes.begin(), window.axes.end(),
                       volume.axes + volume.rank);
    return volume;
  }

  // A count over the axes, such as of &WindowAxis::kernel.
  TENON_HOST_DEVICE int64_t Count(int64_t WindowAxis::* extent) const {
    int64_t count = 1;
    for (int i = 0; i < rank; ++i) count *= axes[i].*extent;
    return count;
  }

  // The input pixel that a tap of an output pixel reads, or -1 for padding.
  // Both are numbered through the whole batch.
  TENON_HOST_DEVICE int64_t Source(int64_t pixel, int64_t tap) const {
    int64_t source = 0, stride = 1;
    for (int i = rank - 1; i >= 0; --i) {
      const WindowAxis& axis = axes[i];
      const int64_t position = pixel % axis.output * axis.stride +
                               tap % axis.kernel * axis.dilation -
                               axis.pad_begin;
      if (position < 0 || position >= axis.input) return -1;
      source += position * stride;
      stride *= axis.input;
      pixel /= axis.output;
      tap /= axis.kernel;
    }
    return source + pixel * stride;
  }

  // The reverse: the output pixel whose tap reads an input pixel, or -1.
  TENON_HOST_DEVICE int64_t Reader(int64_t pixel, int64_t tap) const {
    int64_t reader = 0, stride = 1;
    for (int i = rank - 1; i >= 0; --i) {
      const WindowAxis& axis = axes[i];
      const int64_t distance = pixel % axis.input + axis.pad_begin -
                               tap % axis.kernel * axis.dilation;
      if (distance < 0 || distance % axis.stride != 0 ||
          distance / axis.stride >= axis.output)
        return -1;
      reader += distance / axis.stride * stride;
      stride *= axis.output;
      pixel /= axis.input;
      tap /= axis.kernel;
    }
    return reader + pixel * stride;
  }

  // Calls `visit(tap, input pixel)` for the taps of an output pixel that are on
  // the input, in order. Returns how many are on the input or its padding.
  template <typename Visit>
  TENON_HOST_DEVICE double ForEachTap(int64_t pixel, Visit visit) const {
    double padded = 1;
    const Taps across(axes[rank - 1], pixel, padded),
        down(axes[rank - 2], pixel, padded);
    int64_t planes = 1, image = pixel;
    for (int i = rank - 3; i >= 0; --i)
      planes *= Taps(axes[i], image, padded).count;
    for (int64_t plane = 0; plane < planes; ++plane) {
      // Only a pool's kernel can be so large that taps wrap, and pools ignore
      // them.
      uint64_t tap = 0, taps = 1;
      int64_t source = 0, stride = 1, rest = plane, position = pixel;
      for (int i = rank - 3; i >= 0; --i) {
        double unused = 1;
        const Taps own(axes[i], position, unused);
        source += own.Source(rest % own.count) * stride;
        tap += (own.first + rest % own.count) * taps;
        rest /= own.count;
        stride *= axes[i].input;
        taps *= axes[i].kernel;
      }
      for (int64_t y = 0; y < down.count; ++y) {
        const int64_t line =
            ((image * stride + source) * down.axis.input + down.Source(y)) *
            across.axis.input;
        const uint64_t line_tap =
            (tap * down.axis.kernel + down.first + y) * across.axis.kernel +
            across.first;
        for (int64_t x = 0; x < across.count; ++x)
          visit(line_tap + x, line + across.Source(x));
      }
    }
    return padded;
  }

  // Those of one window that are on the input, along one axis.
  struct Taps {
    // Takes this axis out of `pixel`, and into the count of `padded` taps.
    TENON_HOST_DEVICE Taps(const WindowAxis& axis, int64_t& pixel,
                           double& padded)
        : axis(axis),
          start(pixel % axis.output * axis.stride - axis.pad_begin),
          first(TapsBefore(axis, start, 0)),
          count(TapsBefore(axis, start, axis.input) - first) {
      pixel /= axis.output;
      padded *= TapsBefore(axis, start, axis.input + axis.pad_end);
    }

    TENON_HOST_DEVICE int64_t Source(int64_t i) const {
      return start + (first + i) * axis.dilation;
    }

    const WindowAxis& axis;
    int64_t start;
    int64_t first;
    int64_t count;
  };

  int64_t images;
  int rank;
  WindowAxis axes[kMaxAxes];
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_VOLUME_H_
