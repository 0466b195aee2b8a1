#include "ops/cpu/pool/pool.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#include "ops/cpu/pool/pool_float.h"
#include "ops/cpu/wide_loop.h"
#include "ops/shared/extremes.h"

namespace tenon::cpu {
namespace {

// Whether `value` takes the place of the maximum so far.
template <typename T>
bool Exceeds(T value, T maximum) {
  return !(value <= maximum) & !std::isnan(maximum);
}

template <typename T>
void MaxOfWindowSpan(const WindowSpan& span, int64_t channels, const T* input,
                     T* output) {
  for (int64_t i = 0; i < span.count; ++i) {
    T* maxima = output + (span.output + i) * channels;
    std::fill_n(maxima, channels, kLowest<T>);
    for (const Tap& tap : span.taps) {
      const T* values = input + (tap.pixel + i * span.step) * channels;
      for (int64_t c = 0; c < channels; ++c) {
        maxima[c] = Exceeds(values[c], maxima[c]) ? values[c] : maxima[c];
      }
    }
  }
}

// Channels that are summed side by side, in double.
constexpr int64_t kBlockChannels = 64;

// Some neighbouring channels of one window.
template <typename T>
struct Block {
  // Calls `visit(channel, value)` for each channel of each tap.
  template <typename Visit>
  void ForEachValue(Visit visit) const {
    for (const Tap& tap : taps) {
      const T* values = input + (tap.pixel * pixel_stride + offset);
      for (int64_t c = 0; c < channels; ++c) visit(c, double{values[c]});
    }
  }

  std::span<const Tap> taps;
  const T* input;
  int64_t pixel_stride;
  int64_t offset;
  int64_t channels;
  T* results;
};

template <typename T, typename Pool>
void ForEachBlock(const WindowSpan& span, int64_t channels, const T* input,
                  T* output, Pool pool) {
  for (int64_t i = 0; i < span.count; ++i) {
    for (int64_t c = 0; c < channels; c += kBlockChannels) {
      pool(Block<T>{.taps = span.taps,
                    .input = input,
                    .pixel_stride = channels,
                    .offset = i * span.step * channels + c,
                    .channels = std::min(kBlockChannels, channels - c),
                    .results = output + (span.output + i) * channels + c});
    }
  }
}

template <typename T>
void AverageInDouble(const Block<T>& block, double divisor) {
  double sums[kBlockChannels] = {};
  block.ForEachValue([&](int64_t c, double value) { sums[c] += value; });
  for (int64_t c = 0; c < block.channels; ++c) {
    block.results[c] = sums[c] / divisor;
  }
}

// Values are measured against the largest, so that no power of them overflows.
template <typename T, typename Power>
void NormOfBlock(const Block<T>& block, double p, Power power) {
  double largest[kBlockChannels] = {};
  block.ForEachValue([&](int64_t c, double value) {
    if (Exceeds(std::abs(value), largest[c])) largest[c] = std::abs(value);
  });
  double sums[kBlockChannels] = {};
  block.ForEachValue([&](int64_t c, double value) {
    sums[c] += power(std::abs(value) / largest[c]);
  });
  for (int64_t c = 0; c < block.channels; ++c) {
    const double root = p == 2 ? std::sqrt(sums[c]) : std::pow(sums[c], 1 / p);
    block.results[c] = largest[c] == 0 || std::isinf(largest[c])
                           ? largest[c]
                           : largest[c] * root;
  }
}

int64_t ToColumnMajor(const Window& window, int64_t pixel) {
  int64_t result = 0;
  for (size_t i = window.axes.size(); i-- > 0;) {
    const int64_t extent = window.axes[i].input;
    result = result * extent + pixel % extent;
    pixel /= extent;
  }
  return result;
}

// For each channel of one window, the first maximum and its input pixel, or -1.
template <typename T>
void FindMaxima(const WindowSpan& span, int64_t window, const T* input,
                int64_t channels, T* __restrict maxima,
                int64_t* __restrict pixels) {
  const int64_t shift = window * span.step;
  std::fill_n(maxima, channels, kLowest<T>);
  std::fill_n(pixels, channels,
              span.taps.empty() ? -1 : span.taps[0].pixel + shift);
  RunWide([=] {
    for (const Tap& tap : span.taps) {
      const int64_t pixel = tap.pixel + shift;
      const T* const values = input + pixel * channels;
      for (int64_t c = 0; c < channels; ++c) {
        const bool wins = Exceeds(values[c], maxima[c]);
        maxima[c] = wins ? values[c] : maxima[c];
        pixels[c] = wins ? pixel : pixels[c];
      }
    }
  });
}

}  // namespace

// For float, the MaxOfWindowSpan in pool_float.h wins over the template above.

template <typename T>
void PoolPlan::Max(const T* input, T* output, std::byte* scratch,
                   ThreadPool& pool) const {
  ForEachWindowSpan(window_, channels_, scratch, pool,
                    [&](const WindowSpan& span) {
                      MaxOfWindowSpan(span, channels_, input, output);
                    });
}

template <typename T>
void PoolPlan::Average(const T* input, T* output, Padding padding,
                       std::byte* scratch, ThreadPool& pool) const {
  // A longer sum in float would lose too many digits.
  constexpr size_t kMostFloatTerms = 256;
  ForEachWindowSpan(
      window_, channels_, scratch, pool, [&](const WindowSpan& span) {
        const double count = std::max<double>(
            padding == Padding::kIncluded ? span.padded_taps : span.taps.size(),
            1);
        if constexpr (std::is_same_v<T, float>) {
          if (span.taps.size() <= kMostFloatTerms) {
            return AverageOfWindowSpan(span, channels_, input, count, output);
          }
        }
        ForEachBlock(
            span, channels_, input, output,
            [&](const Block<T>& block) { AverageInDouble(block, count); });
      });
}

template <typename T>
void PoolPlan::Norm(const T* input, T* output, double p, std::byte* scratch,
                    ThreadPool& pool) const {
  const auto norm = [p](const Block<T>& block) {
    if (p == 1) return NormOfBlock(block, p, [](double x) { return x; });
    if (p == 2) return NormOfBlock(block, p, [](double x) { return x * x; });
    NormOfBlock(block, p, [p](double x) { return std::pow(x, p); });
  };
  ForEachWindowSpan(window_, channels_, scratch, pool,
                    [&](const WindowSpan& span) {
                      ForEachBlock(span, channels_, input, output, norm);
                    });
}

template <typename T>
void PoolPlan::MaxWithIndices(const T* input, T* output, int64_t* indices,
                              PixelOrder order, std::byte* scratch,
                              ThreadPool& pool) const {
  const int64_t pixels = window_.input_pixels();
  ForEachWindowSpan(
      window_, channels_, scratch, pool, [&](const WindowSpan& span) {
        const int64_t first_pixel =
            span.output / window_.output_pixels() * pixels;
        for (int64_t i = 0; i < span.count; ++i) {
          int64_t* const found = indices + (span.output + i) * channels_;
          FindMaxima(span, i, input, channels_,
                     output + (span.output + i) * channels_, found);
          for (int64_t c = 0; c < channels_ && !span.taps.empty(); ++c) {
            const int64_t within = found[c] - first_pixel;
            found[c] = first_pixel * channels_ + c * pixels +
                       (order == PixelOrder::kRowMajor
                            ? within
                            : ToColumnMajor(window_, within));
          }
        }
      });
}

template void PoolPlan::Max(const float*, float*, std::byte*,
                            ThreadPool&) const;
template void PoolPlan::Max(const double*, double*, std::byte*,
                            ThreadPool&) const;
template void PoolPlan::Max(const int8_t*, int8_t*, std::byte*,
                            ThreadPool&) const;
template void PoolPlan::Max(const uint8_t*, uint8_t*, std::byte*,
                            ThreadPool&) const;
template void PoolPlan::MaxWithIndices(const float*, float*, int64_t*,
                                       PixelOrder, std::byte*,
                                       ThreadPool&) const;
template void PoolPlan::MaxWithIndices(const double*, double*, int64_t*,
                                       PixelOrder, std::byte*,
                                       ThreadPool&) const;
template void PoolPlan::MaxWithIndices(const int8_t*, int8_t*, int64_t*,
                                       PixelOrder, std::byte*,
                                       ThreadPool&) const;
template void PoolPlan::MaxWithIndices(const uint8_t*, uint8_t*, int64_t*,
                                       PixelOrder, std::byte*,
                                       ThreadPool&) const;
template void PoolPlan::Average(const float*, float*, Padding, std::byte*,
                                ThreadPool&) const;
template void PoolPlan::Average(const double*, double*, Padding, std::byte*,
                                ThreadPool&) const;
template void PoolPlan::Norm(const float*, float*, double, std::byte*,
                             ThreadPool&) const;
template void PoolPlan::Norm(const double*, double*, double, std::byte*,
                             ThreadPool&) const;

}  // namespace tenon::cpu
