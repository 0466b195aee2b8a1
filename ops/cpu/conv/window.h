// The geometry of a window that slides over images with any number of spatial
// axes, shared by convolution and pooling.
//
// Pixels are numbered in row-major order through the whole batch, so in a
// channel-last tensor pixel p starts at element p * channels.

#ifndef TENON_OPS_CPU_CONV_WINDOW_H_
#define TENON_OPS_CPU_CONV_WINDOW_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/function_ref.h"
#include "runtime/small_vector.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// Tap k of output o reads input o * stride + k * dilation - pad_begin. The
// caller chooses `output`, so the last window may overhang even the padding.
struct WindowAxis {
  int64_t input = 1;
  int64_t output = 1;
  int64_t kernel = 1;
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t pad_begin = 0;
  int64_t pad_end = 0;
};

// How many taps of a window that starts at `start` come before `limit`.
int64_t TapsBefore(const WindowAxis& axis, int64_t start, int64_t limit);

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

struct Tap {
  // Row-major, within the kernel.
  int64_t index;
  // The input pixel that it reads for the first window of a stretch.
  int64_t pixel;
};

// Neighbouring windows along the last axis that have the same taps on the
// input. Kernels loop over a stretch with no test for borders.
struct Stretch {
  // The first output pixel, and how many there are.
  int64_t output;
  int64_t count;
  // Input pixels from one window to the next.
  int64_t step;
  // Those on the input, in the kernel's order. There may be none.
  std::span<const Tap> taps;
  // How many of `taps` lie on each line along the last axis.
  int64_t line_taps;
  // How many taps are on the input or its padding.
  double padded_taps;
};

// Calls `visit` on stretches that tile the output pixels in [begin, end).
// `taps` is scratch space for window.most_taps().
void ForEachStretch(const Window& window, int64_t begin, int64_t end, Tap* taps,
                    FunctionRef<void(const Stretch&)> visit);

// The same for all output pixels, on a pool, for kernels whose work is one
// operation for each tap and channel.
size_t StretchScratchBytes(const Window& window, int threads);
void ForEachStretch(const Window& window, int64_t channels, std::byte* scratch,
                    ThreadPool& pool, FunctionRef<void(const Stretch&)> visit);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONV_WINDOW_H_
