// The geometry of a window that slides over images with any number of spatial
// axes, shared by convolution and pooling.
//
// Pixels are numbered in row-major order through the whole batch, so in a
// channel-last tensor pixel p starts at element p * channels.

#ifndef TENON_OPS_SHARED_WINDOW_H_
#define TENON_OPS_SHARED_WINDOW_H_

#include <cstdint>

#include "ops/shared/host_device.h"
#include "runtime/base/small_vector.h"

namespace tenon {

// Tap k of output o reads input o * stride + k * dilation - pad_begin. The
// caller chooses `output`, so the last window may overhang even the padding.
struct WindowAxis {
  // From the first tap to the last, both included.
  TENON_HOST_DEVICE int64_t span() const { return (kernel - 1) * dilation + 1; }

  int64_t input = 1;
  int64_t output = 1;
  int64_t kernel = 1;
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t pad_begin = 0;
  int64_t pad_end = 0;
};

// How many taps of a window that starts at `start` come before `limit`.
TENON_HOST_DEVICE inline int64_t TapsBefore(const WindowAxis& axis,
                                            int64_t start, int64_t limit) {
  if (limit <= start) return 0;
  if (start + axis.span() <= limit) return axis.kernel;
  return (limit - start + axis.dilation - 1) / axis.dilation;
}

struct Window {
  // Of one image.
  int64_t input_pixels() const;
  int64_t output_pixels() const;
  // The most taps of one window that can fall on the input.
  int64_t most_taps() const;

  int64_t images = 1;
  // At least one.
  SmallVector<WindowAxis> axes;
};

}  // namespace tenon

#endif  // TENON_OPS_SHARED_WINDOW_H_
