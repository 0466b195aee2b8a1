#include "ops/cpu/conv/depthwise_strips.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "ops/cpu/dispatch.h"
#include "ops/cpu/optional_algorithms.h"
#include "runtime/base/shape.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/conv/depthwise_strips.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"
#include "ops/cpu/elementwise/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

constexpr int64_t kLanes = hn::MaxLanes(FloatTag());

// Eight sums, seven weights and an input fill sixteen registers.
constexpr int kPixels = 8;

// Some taps of one axis of the kernel, those that fall on the input.
struct Taps {
  int64_t count;
  int64_t input_stride;
  int64_t weight_stride;
};

// Offsets and strides count elements, and are those of the first channel.
struct Strip {
  // Of the first row of the kernel that falls on the input. Its first pixels
  // may lie in the padding.
  int64_t input;
  int64_t weights;
  Taps layers;
  Taps rows;
  int64_t row_taps;
  // With a dilation, a strip takes every so many pixels, in and out.
  int64_t pixel_stride;
  // The pixels of each row that are on the input and are needed.
  int64_t first_needed;
  int64_t end_needed;
  int64_t output_pixel;
  int64_t pixels;

  // Bit i is set if pixel `first` + i is among them.
  uint32_t Needed(int64_t first) const {
    const auto before = [&](int64_t limit) {
      return (1U << std::clamp<int64_t>(limit - first, 0, 31)) - 1;
    };
    return before(end_needed) & ~before(first_needed);
  }
};

HWY_INLINE void Finish(const Depthwise& depthwise, const Strip& strip,
                       int64_t channel, const FloatVector (&sums)[kPixels]) {
  const FloatTag d;
  const Epilogue<float>& epilogue = depthwise.epilogue;
  const bool clamps = epilogue.activation.kind == Activation::Kind::kClamp;
  const FloatVector min = Splat(clamps ? epilogue.activation.min : -INFINITY);
  const FloatVector max = Splat(clamps ? epilogue.activation.max : INFINITY);
  float* output =
      depthwise.output + strip.output_pixel * depthwise.channels + channel;
#pragma unroll
  for (int i = 0; i < kPixels; ++i, output += strip.pixel_stride) {
    if (i == strip.pixels) break;
    hn::StoreU(ClampKeepingNan(sums[i], min, max), d, output);
  }
}

// Neighbouring taps of one row.
template <int kTaps, int kStride>
HWY_INLINE void AddTaps(const Depthwise& depthwise, const Strip& strip,
                        int64_t element, int64_t weight, uint32_t needed,
                        FloatVector (&sums)[kPixels]) {
  const FloatTag d;
  FloatVector weights[kTaps];
#pragma unroll
  for (int k = 0; k < kTaps; ++k, weight += depthwise.channels)
    weights[k] = hn::LoadU(d, depthwise.weights + weight);
#pragma unroll
  for (int x = 0; x < (kPixels - 1) * kStride + kTaps;
       ++x, element += strip.pixel_stride) {
    if ((kStride > kTaps && x % kStride >= kTaps) ||
        HWY_UNLIKELY((needed >> x & 1) == 0))
      continue;
    const FloatVector value = hn::LoadU(d, depthwise.input + element);
#pragma unroll
    for (int i = 0; i < kPixels; ++i) {
      const int k = x - i * kStride;
      if (k >= 0 && k < kTaps) sums[i] = hn::MulAdd(value, weights[k], sums[i]);
    }
  }
}

// A row of any length, four taps at a time.
template <int kStride>
HWY_INLINE void AddRow(const Depthwise& depthwise, const Strip& strip,
                       int64_t element, int64_t weight,
                       FloatVector (&sums)[kPixels]) {
  int64_t tap = 0;
#pragma nounroll
  for (; tap + 4 <= strip.row_taps; tap += 4) {
    AddTaps<4, kStride>(depthwise, strip, element + tap * strip.pixel_stride,
                        weight + tap * depthwise.channels, strip.Needed(tap),
                        sums);
  }
#pragma nounroll
  for (; tap < strip.row_taps; ++tap) {
    AddTaps<1, kStride>(depthwise, strip, element + tap * strip.pixel_stride,
                        weight + tap * depthwise.channels, strip.Needed(tap),
                        sums);
  }
}

constexpr int kAnyTaps = 0;

template <int kTaps, int kStride>
void ConvolveStrip(const Depthwise& given_depthwise, const Strip& given_strip) {
  // Stores cannot change these copies, so they stay in registers.
  const Depthwise depthwise = given_depthwise;
  const Strip strip = given_strip;
  const FloatTag d;
  const int64_t channels = depthwise.channels;
  const float* const bias = depthwise.epilogue.bias;
  const uint32_t needed = strip.Needed(0);
  for (int64_t next = 0; next < channels; next += kLanes) {
    // The last vector overlaps the one before it.
    const int64_t channel = std::min(next, channels - kLanes);
    FloatVector sums[kPixels];
#pragma unroll
    for (FloatVector& sum : sums)
      sum = bias != nullptr ? hn::LoadU(d, bias + channel) : hn::Zero(d);
#pragma nounroll
    for (int64_t layer = 0; layer < strip.layers.count; ++layer) {
      int64_t element =
          strip.input + layer * strip.layers.input_stride + channel;
      int64_t weight =
          strip.weights + layer * strip.layers.weight_stride + channel;
#pragma nounroll
      for (int64_t row = 0; row < strip.rows.count; ++row) {
        if constexpr (kTaps == kAnyTaps) {
          AddRow<kStride>(depthwise, strip, element, weight, sums);
        } else {
          AddTaps<kTaps, kStride>(depthwise, strip, element, weight, needed,
                                  sums);
        }
        element += strip.rows.input_stride;
        weight += strip.rows.weight_stride;
      }
    }
    Finish(depthwise, strip, channel, sums);
  }
}

using StripKernel = void (*)(const Depthwise&, const Strip&);

StripKernel WideKernelFor(int64_t taps, bool dense) {
  if (taps == 5) return dense ? ConvolveStrip<5, 1> : ConvolveStrip<5, 2>;
  if (taps == 7 && dense) return ConvolveStrip<7, 1>;
  return dense ? ConvolveStrip<kAnyTaps, 1> : ConvolveStrip<kAnyTaps, 2>;
}

}  // namespace

TENON_OPTIONAL_ALGORITHM(WideStrips, &WideKernelFor)

namespace {

StripKernel KernelFor(const WindowAxis& axis) {
  const bool dense = axis.stride == 1;
  if (axis.stride > 2 || (!dense && axis.dilation != 1)) return nullptr;
  if (axis.kernel == 3)
    return dense ? ConvolveStrip<3, 1> : ConvolveStrip<3, 2>;
  const auto choose = ReachWideStrips();
  return choose != nullptr ? choose(axis.kernel, dense) : nullptr;
}

// All that the strips of one line of the output share. Lines are counted
// through the whole batch.
Strip StripOfLine(const Window& window, int64_t channels, int64_t line) {
  const WindowAxis& across = window.axes.back();
  Strip strip = {.layers = {1},
                 .rows = {1},
                 .row_taps = across.kernel,
                 .pixel_stride = across.dilation * channels};
  int64_t input_stride = across.input * channels,
          weight_stride = across.kernel * channels;
  Taps* taps = &strip.rows;
  for (size_t i = window.axes.size() - 1; i-- > 0; taps = &strip.layers) {
    const WindowAxis& axis = window.axes[i];
    const int64_t start = line % axis.output * axis.stride - axis.pad_begin;
    const int64_t first = TapsBefore(axis, start, 0);
    *taps = {TapsBefore(axis, start, axis.input) - first,
             axis.dilation * input_stride, weight_stride};
    strip.input += (start + first * axis.dilation) * input_stride;
    strip.weights += first * weight_stride;
    line /= axis.output;
    input_stride *= axis.input;
    weight_stride *= axis.kernel;
  }
  strip.input += line * input_stride;
  return strip;
}

// Computes the outputs in [begin, end) of a line.
void ConvolveLine(const Depthwise& depthwise, StripKernel kernel,
                  const Window& window, int64_t line, int64_t begin,
                  int64_t end) {
  const WindowAxis& across = window.axes.back();
  const int64_t channels = depthwise.channels, dilation = across.dilation;
  Strip strip = StripOfLine(window, channels, line);
  const int64_t line_input = strip.input;
  for (int64_t first = begin; first < std::min(begin + dilation, end);
       ++first) {
    for (int64_t x = first; x < end; x += kPixels * dilation) {
      strip.pixels =
          TapsBefore({.kernel = kPixels, .dilation = dilation}, x, end);
      strip.output_pixel = line * across.output + x;
      const int64_t left = x * across.stride - across.pad_begin;
      const WindowAxis read = {
          .kernel = (strip.pixels - 1) * across.stride + across.kernel,
          .dilation = dilation};
      strip.first_needed = TapsBefore(read, left, 0);
      strip.end_needed = TapsBefore(read, left, across.input);
      strip.input = line_input + left * channels;
      kernel(depthwise, strip);
      if (depthwise.epilogue.activation.needs_pass()) {
        depthwise.epilogue.activation.RunPass(
            depthwise.output + strip.output_pixel * channels, strip.pixels,
            channels, strip.pixel_stride);
      }
    }
  }
}

bool ConvolveLines(const Depthwise& depthwise, const Window& window,
                   ThreadPool& pool) {
  const WindowAxis& across = window.axes.back();
  const StripKernel kernel = KernelFor(across);
  if (kernel == nullptr || window.axes.size() > 3 ||
      depthwise.channels < kLanes || depthwise.epilogue.residual != nullptr) {
    return false;
  }
  if (window.output_pixels() == 0) return true;
  // A sound is one long line, which threads must be able to share.
  const int64_t piece = std::min(across.output, 16 * kPixels * across.dilation);
  const int64_t pieces = CeilDiv(across.output, piece);
  // So many taps take as long as one of the simple operations of GrainFor.
  constexpr int64_t kTapsPerOperation = 12;
  pool.ForEachRange(
      window.images * window.output_pixels() / across.output * pieces,
      GrainFor(piece * depthwise.channels * window.most_taps() /
               kTapsPerOperation),
      [&](int64_t begin, int64_t end) {
        for (int64_t i = begin; i < end; ++i) {
          const int64_t x = i % pieces * piece;
          ConvolveLine(depthwise, kernel, window, i / pieces, x,
                       std::min(x + piece, across.output));
        }
      });
  return true;
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

bool ConvolveInStrips(const Depthwise& depthwise, const Window& window,
                      ThreadPool& pool) {
  return TENON_DISPATCH(ConvolveLines)(depthwise, window, pool);
}

}  // namespace tenon::cpu
#endif
