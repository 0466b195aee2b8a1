// Walks a sliding window in spans that have no borders within them.

#ifndef TENON_OPS_CPU_CONV_WINDOW_H_
#define TENON_OPS_CPU_CONV_WINDOW_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/shared/window.h"
#include "runtime/base/function_ref.h"
#include "runtime/base/small_vector.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

struct Tap {
  // Row-major, within the kernel.
  int64_t index;
  // The input pixel that it reads for the first window of a span.
  int64_t pixel;
};

// Neighbouring windows along the last axis that have the same taps on the
// input. Kernels loop over a span with no test for borders.
struct WindowSpan {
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

// Calls `visit` on spans that tile the output pixels in [begin, end).
// `taps` is scratch space for window.most_taps().
void ForEachWindowSpan(const Window& window, int64_t begin, int64_t end,
                       Tap* taps, FunctionRef<void(const WindowSpan&)> visit);

// The same for all output pixels, on a pool, for kernels whose work is one
// operation for each tap and channel.
uint64_t WindowSpanScratchBytes(const Window& window, int threads);
void ForEachWindowSpan(const Window& window, int64_t channels,
                       std::byte* scratch, ThreadPool& pool,
                       FunctionRef<void(const WindowSpan&)> visit);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONV_WINDOW_H_
