// A sliding window in a form that a kernel can take as an argument. It always
// has three axes, of which the first may be of one pixel.

#ifndef TENON_OPS_CUDA_VOLUME_H_
#define TENON_OPS_CUDA_VOLUME_H_

#include <algorithm>
#include <cstdint>

#include "ops/shared/host_device.h"
#include "ops/shared/window.h"
#include "runtime/status.h"

namespace tenon::cuda {

struct Volume {
  static constexpr int kAxes = 3;

  static Result<Volume> Of(const Window& window) {
    if (window.axes.size() > kAxes)
      return Unsupported("the GPU's windows have at most ", kAxes,
                         " axes, not ", window.axes.size());
    Volume volume = {window.images};
    std::copy_backward(window.axes.begin(), window.axes.end(),
                       volume.axes + kAxes);
    return volume;
  }

  // A count over the axes, such as of &WindowAxis::kernel.
  TENON_HOST_DEVICE int64_t Count(int64_t WindowAxis::* extent) const {
    return axes[0].*extent * axes[1].*extent * axes[2].*extent;
  }

  // The input pixel that a tap of an output pixel reads, or -1 for padding.
  // Both are numbered through the whole batch.
  TENON_HOST_DEVICE int64_t Source(int64_t pixel, int64_t tap) const {
    int64_t source = 0, stride = 1;
    for (int i = kAxes - 1; i >= 0; --i) {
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
    for (int i = kAxes - 1; i >= 0; --i) {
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
    int64_t start[kAxes], begin[kAxes], end[kAxes];
    double padded = 1;
    for (int i = kAxes - 1; i >= 0; --i) {
      const WindowAxis& axis = axes[i];
      start[i] = pixel % axis.output * axis.stride - axis.pad_begin;
      begin[i] = TapsBefore(axis, start[i], 0);
      end[i] = TapsBefore(axis, start[i], axis.input);
      padded *= TapsBefore(axis, start[i], axis.input + axis.pad_end);
      pixel /= axis.output;
    }
    for (int64_t z = begin[0]; z < end[0]; ++z) {
      const int64_t plane =
          pixel * axes[0].input + start[0] + z * axes[0].dilation;
      for (int64_t y = begin[1]; y < end[1]; ++y) {
        const int64_t line =
            plane * axes[1].input + start[1] + y * axes[1].dilation;
        // Only a pool's kernel can be so large that this wraps, and pools
        // ignore it.
        const uint64_t taps =
            (static_cast<uint64_t>(z) * axes[1].kernel + y) * axes[2].kernel;
        for (int64_t x = begin[2]; x < end[2]; ++x)
          visit(taps + x,
                line * axes[2].input + start[2] + x * axes[2].dilation);
      }
    }
    return padded;
  }

  int64_t images;
  WindowAxis axes[kAxes];
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_VOLUME_H_
