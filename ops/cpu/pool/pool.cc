#include "ops/cpu/pool/pool.h"

#include <algorithm>
#include <limits>
#include <type_traits>

#include "ops/cpu/pool/pool_float.h"

namespace tenon::cpu {
namespace {

template <typename T>
constexpr T kLeast =
    std::is_integral_v<T> ? std::numeric_limits<T>::lowest()
                          : -std::numeric_limits<T>::infinity();

// Whether `value` takes the place of the maximum so far.
template <typename T>
bool Exceeds(T value, T maximum) {
  return value > maximum || (value != value && maximum == maximum);
}

// Folds each window's values into its output pixel, channel by channel.
template <typename T, typename Combine>
void Fold(const Stretch& stretch, int64_t channels, const T* input, T initial,
          Combine combine, T* output) {
  for (int64_t i = 0; i < stretch.count; ++i) {
    T* results = output + (stretch.output + i) * channels;
    std::fill_n(results, channels, initial);
    for (const Tap& tap : stretch.taps) {
      const T* values = input + (tap.pixel + i * stretch.step) * channels;
      for (int64_t c = 0; c < channels; ++c) {
        results[c] = combine(results[c], values[c]);
      }
    }
  }
}

template <typename T>
void MaxOfStretch(const Stretch& stretch, int64_t channels, const T* input,
                  T* output) {
  Fold(
      stretch, channels, input, kLeast<T>,
      [](T maximum, T value) {
        return Exceeds(value, maximum) ? value : maximum;
      },
      output);
}

template <typename T>
void AverageOfStretch(const Stretch& stretch, int64_t channels, const T* input,
                      T divisor, T* output) {
  Fold(
      stretch, channels, input, T(), [](T sum, T value) { return sum + value; },
      output);
  T* const sums = output + stretch.output * channels;
  for (int64_t i = 0; i < stretch.count * channels; ++i) sums[i] /= divisor;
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

// The input pixel of the first maximum of one window and channel, or -1.
template <typename T>
int64_t FindMaximum(const Stretch& stretch, int64_t window, const T* input,
                    int64_t channels, int64_t channel) {
  int64_t best = -1;
  for (const Tap& tap : stretch.taps) {
    const int64_t pixel = tap.pixel + window * stretch.step;
    if (best < 0 || Exceeds(input[pixel * channels + channel],
                            input[best * channels + channel])) {
      best = pixel;
    }
  }
  return best;
}

}  // namespace

// For float, the overloads in pool_float.h win over the templates above.

template <typename T>
void PoolPlan::Max(const T* input, T* output, std::byte* scratch,
                   ThreadPool& pool) const {
  ForEachStretch(window_, channels_, scratch, pool,
                 [&](const Stretch& stretch) {
                   MaxOfStretch(stretch, channels_, input, output);
                 });
}

template <typename T>
void PoolPlan::Average(const T* input, T* output, Padding padding,
                       std::byte* scratch, ThreadPool& pool) const {
  ForEachStretch(
      window_, channels_, scratch, pool, [&](const Stretch& stretch) {
        const T count = padding == Padding::kIncluded ? stretch.padded_taps
                                                      : stretch.taps.size();
        AverageOfStretch(stretch, channels_, input, std::max<T>(count, 1),
                         output);
      });
}

template <typename T>
void PoolPlan::MaxWithIndices(const T* input, T* output, int64_t* indices,
                              PixelOrder order, std::byte* scratch,
                              ThreadPool& pool) const {
  const int64_t pixels = window_.input_pixels();
  const auto index_of = [&](int64_t pixel, int64_t channel) {
    const int64_t within = pixel % pixels;
    return (pixel / pixels * channels_ + channel) * pixels +
           (order == PixelOrder::kRowMajor ? within
                                           : ToColumnMajor(window_, within));
  };
  ForEachStretch(
      window_, channels_, scratch, pool, [&](const Stretch& stretch) {
        int64_t element = stretch.output * channels_;
        for (int64_t i = 0; i < stretch.count; ++i) {
          for (int64_t c = 0; c < channels_; ++c, ++element) {
            const int64_t best = FindMaximum(stretch, i, input, channels_, c);
            output[element] =
                best < 0 ? kLeast<T> : input[best * channels_ + c];
            indices[element] = best < 0 ? -1 : index_of(best, c);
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

}  // namespace tenon::cpu
