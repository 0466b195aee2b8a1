#include "ops/cpu/conv/depthwise_strips.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "ops/cpu/dispatch.h"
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

// Offsets count elements, and are those of the first channel.
struct Strip {
  // Of the first row of the kernel that falls on the input. Its first pixels
  // may lie in the padding.
  int64_t input;
  int64_t weights;
  int64_t rows;
  int64_t row_stride;
  // Bit i is set if pixel i of each row is on the input and is needed.
  uint32_t needed;
  int64_t output_pixel;
  int64_t pixels;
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
  for (int i = 0; i < kPixels; ++i, output += depthwise.channels) {
    if (i == strip.pixels) break;
    hn::StoreU(ClampKeepingNan(sums[i], min, max), d, output);
  }
}

template <int kTaps, int kStride>
void ConvolveStrip(const Depthwise depthwise, const Strip strip) {
  const FloatTag d;
  const int64_t channels = depthwise.channels;
  const float* const bias = depthwise.epilogue.bias;
  for (int64_t next = 0; next < channels; next += kLanes) {
    // The last vector overlaps the one before it.
    const int64_t channel = std::min(next, channels - kLanes);
    FloatVector sums[kPixels];
#pragma unroll
    for (FloatVector& sum : sums)
      sum = bias != nullptr ? hn::LoadU(d, bias + channel) : hn::Zero(d);

    const float* row_weights = depthwise.weights + strip.weights + channel;
#pragma nounroll
    for (int64_t row = 0; row < strip.rows; ++row) {
      FloatVector weights[kTaps];
#pragma unroll
      for (int k = 0; k < kTaps; ++k, row_weights += channels)
        weights[k] = hn::LoadU(d, row_weights);
      int64_t element = strip.input + row * strip.row_stride + channel;
#pragma unroll
      for (int x = 0; x < (kPixels - 1) * kStride + kTaps;
           ++x, element += channels) {
        if (HWY_UNLIKELY((strip.needed >> x & 1) == 0)) continue;
        const FloatVector value = hn::LoadU(d, depthwise.input + element);
#pragma unroll
        for (int i = 0; i < kPixels; ++i) {
          const int k = x - i * kStride;
          if (k >= 0 && k < kTaps)
            sums[i] = hn::MulAdd(value, weights[k], sums[i]);
        }
      }
    }
    Finish(depthwise, strip, channel, sums);
  }
}

using StripKernel = void (*)(Depthwise, Strip);

StripKernel KernelFor(const WindowAxis& axis) {
  if (axis.dilation != 1 || axis.stride > 2) return nullptr;
  const bool dense = axis.stride == 1;
  switch (axis.kernel) {
    case 3:
      return dense ? ConvolveStrip<3, 1> : ConvolveStrip<3, 2>;
    case 5:
      return dense ? ConvolveStrip<5, 1> : ConvolveStrip<5, 2>;
    case 7:
      return dense ? ConvolveStrip<7, 1> : nullptr;
    default:
      return nullptr;
  }
}

// Computes one line of the output, counted through the whole batch.
void ConvolveLine(const Depthwise& depthwise, StripKernel kernel,
                  const WindowAxis& down, const WindowAxis& across,
                  int64_t line) {
  const int64_t channels = depthwise.channels;
  const int64_t top = line % down.output * down.stride - down.pad_begin;
  const int64_t first_row = TapsBefore(down, top, 0);
  const int64_t input_line =
      line / down.output * down.input + top + first_row * down.dilation;
  Strip strip = {.weights = first_row * across.kernel * channels,
                 .rows = TapsBefore(down, top, down.input) - first_row,
                 .row_stride = down.dilation * across.input * channels};
  if (strip.rows == 0) strip.weights = 0;
  for (int64_t x = 0; x < across.output; x += kPixels) {
    strip.pixels = std::min<int64_t>(kPixels, across.output - x);
    strip.output_pixel = line * across.output + x;
    const int64_t left = x * across.stride - across.pad_begin;
    const int64_t span = (strip.pixels - 1) * across.stride + across.kernel;
    const auto before = [&](int64_t limit) {
      return (1U << std::clamp<int64_t>(limit - left, 0, span)) - 1;
    };
    strip.needed = before(across.input) & ~before(0);
    strip.input = (input_line * across.input + left) * channels;
    kernel(depthwise, strip);
    if (depthwise.epilogue.activation.needs_pass()) {
      depthwise.epilogue.activation.RunPass(
          depthwise.output + strip.output_pixel * channels, strip.pixels,
          channels, channels);
    }
  }
}

bool ConvolveLines(const Depthwise& depthwise, const Window& window,
                   ThreadPool& pool) {
  const WindowAxis& across = window.axes.back();
  const WindowAxis down =
      window.axes.size() == 2 ? window.axes[0] : WindowAxis();
  const StripKernel kernel = KernelFor(across);
  if (kernel == nullptr || window.axes.size() > 2 ||
      depthwise.channels < kLanes || depthwise.epilogue.residual != nullptr) {
    return false;
  }
  const int64_t line_cost =
      across.output * depthwise.channels * down.kernel / 4;
  pool.ForEachRange(window.images * down.output, GrainFor(line_cost),
                    [&](int64_t begin, int64_t end) {
                      for (int64_t line = begin; line < end; ++line)
                        ConvolveLine(depthwise, kernel, down, across, line);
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
