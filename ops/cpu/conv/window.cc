#include "ops/cpu/conv/window.h"

#include <algorithm>

#include "runtime/base/shape.h"
#include "runtime/device.h"

namespace tenon::cpu {
namespace {

// How many windows from `position` on have the same taps as that one.
int64_t AlikeWindows(const WindowAxis& axis, int64_t position) {
  const int64_t start = position * axis.stride - axis.pad_begin;
  const int64_t room = axis.input - (start + axis.span());
  if (start < 0 || room < 0) return 1;
  return std::min(room / axis.stride + 1, axis.output - position);
}

WindowSpan WindowSpanAt(const Window& window, int64_t output, Tap* taps) {
  WindowSpan span = {
      .output = output, .step = window.axes.back().stride, .padded_taps = 1};
  // From the last axis to the first, the list for the later axes is repeated
  // for each tap of this one. The copy that overwrites it comes last.
  taps[0] = {0, 0};
  int64_t count = 1;
  int64_t pixel_stride = 1;
  // Only a pool's kernel can be so large that this wraps, and pools ignore it.
  uint64_t index_stride = 1;
  for (size_t i = window.axes.size(); i-- > 0;) {
    const WindowAxis& axis = window.axes[i];
    const int64_t position = output % axis.output;
    output /= axis.output;
    const int64_t start = position * axis.stride - axis.pad_begin;
    const int64_t first = TapsBefore(axis, start, 0);
    const int64_t inside = TapsBefore(axis, start, axis.input) - first;
    for (int64_t k = inside; k-- > 0;) {
      const uint64_t index = (first + k) * index_stride;
      const int64_t pixel =
          (start + (first + k) * axis.dilation) * pixel_stride;
      for (int64_t j = 0; j < count; ++j) {
        taps[k * count + j] = {static_cast<int64_t>(taps[j].index + index),
                               taps[j].pixel + pixel};
      }
    }
    if (i + 1 == window.axes.size()) {
      span.count = AlikeWindows(axis, position);
      span.line_taps = inside;
    }
    span.padded_taps *= TapsBefore(axis, start, axis.input + axis.pad_end);
    count *= inside;
    pixel_stride *= axis.input;
    index_stride *= axis.kernel;
  }
  for (int64_t j = 0; j < count; ++j) taps[j].pixel += output * pixel_stride;
  span.taps = {taps, static_cast<size_t>(count)};
  return span;
}

uint64_t TapBytes(const Window& window) {
  return RoundUp(window.most_taps() * sizeof(Tap), kAlignment);
}

}  // namespace

void ForEachWindowSpan(const Window& window, int64_t begin, int64_t end,
                       Tap* taps, FunctionRef<void(const WindowSpan&)> visit) {
  while (begin < end) {
    WindowSpan span = WindowSpanAt(window, begin, taps);
    span.count = std::min(span.count, end - begin);
    visit(span);
    begin += span.count;
  }
}

uint64_t WindowSpanScratchBytes(const Window& window, int threads) {
  return threads * TapBytes(window);
}

void ForEachWindowSpan(const Window& window, int64_t channels,
                       std::byte* scratch, ThreadPool& pool,
                       FunctionRef<void(const WindowSpan&)> visit) {
  // A few microseconds of work, and a few tasks a thread.
  constexpr int64_t kTaskOperations = 64 * 1024;
  constexpr int64_t kTasksPerThread = 4;
  const int64_t pixels = window.images * window.output_pixels();
  if (pixels == 0 || channels == 0) return;
  const int64_t length =
      std::max(CeilDiv(pixels, kTasksPerThread * pool.threads()),
               kTaskOperations / channels / window.most_taps());
  const uint64_t tap_bytes = TapBytes(window);
  pool.ForEach(CeilDiv(pixels, length), [&](int64_t task, int thread) {
    ForEachWindowSpan(
        window, task * length, std::min(pixels, (task + 1) * length),
        reinterpret_cast<Tap*>(scratch + thread * tap_bytes), visit);
  });
}

}  // namespace tenon::cpu
