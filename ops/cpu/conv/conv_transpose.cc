#include "ops/cpu/conv/conv_transpose.h"

#include <algorithm>
#include <utility>

#include "ops/cpu/conv/column_blocks.h"
#include "ops/cpu/copy/transpose.h"
#include "ops/cpu/wide_loop.h"
#include "runtime/base/shape.h"
#include "runtime/device.h"

namespace tenon::cpu {
namespace {

// The product is a 1x1 convolution with a filter for each filter and tap.
FilterShape Pointwise(const FilterShape& shape) {
  return {.groups = shape.groups,
          .filters = shape.taps * shape.filters,
          .channels = shape.channels};
}

// Such a convolution needs no product: each term is an input times a weight.
// Its weights are packed as [taps, groups].
bool IsDepthwise(const FilterShape& shape) {
  return shape.groups > 1 && shape.channels == 1 && shape.filters == 1;
}

// How many windows start before `position`.
int64_t WindowsBefore(const WindowAxis& axis, int64_t position) {
  return CeilDiv(std::max<int64_t>(position + axis.pad_begin, 0), axis.stride);
}

// The lines of the output that some of an image's input pixels add to.
std::pair<int64_t, int64_t> LinesReached(const Window& window, int64_t begin,
                                         int64_t end) {
  const WindowAxis& axis = window.axes[0];
  const int64_t line_pixels = window.output_pixels() / axis.output;
  const auto start_of = [&](int64_t pixel) {
    return pixel / line_pixels * axis.stride - axis.pad_begin;
  };
  return {std::max<int64_t>(start_of(begin), 0),
          std::min(start_of(end - 1) + axis.span(), axis.input)};
}

// `terms` are those of the span's first window.
template <typename T>
void AddWindowSpan(const WindowSpan& span, const FilterShape& shape,
                   const T* terms, T* output) {
  const int64_t filters = shape.filters;
  const int64_t channels = shape.groups * filters;
  for (int64_t i = 0; i < span.count; ++i) {
    for (const Tap& tap : span.taps) {
      const T* source = terms + i * channels * shape.taps + tap.index * filters;
      T* __restrict sums = output + (tap.pixel + i * span.step) * channels;
      if (filters == 1) {
        for (int64_t c = 0; c < channels; ++c)
          sums[c] += source[c * shape.taps];
        continue;
      }
      for (int64_t c = 0; c < channels; c += filters) {
        for (int64_t f = 0; f < filters; ++f) {
          sums[c + f] += source[c * shape.taps + f];
        }
      }
    }
  }
}

template <typename T>
void AddDepthwiseSpan(const WindowSpan& span, int64_t channels, const T* input,
                      const T* weights, T* output) {
  for (int64_t i = 0; i < span.count; ++i, input += channels) {
    for (const Tap& tap : span.taps) {
      const T* const factors = weights + tap.index * channels;
      T* __restrict sums = output + (tap.pixel + i * span.step) * channels;
#pragma clang loop interleave_count(2)
      for (int64_t c = 0; c < channels; ++c) sums[c] += input[c] * factors[c];
    }
  }
}

template <typename T>
void FillWithBias(const T* bias, int64_t pixels, int64_t channels, T* output,
                  ThreadPool& pool) {
  pool.ForEachRange(pixels, GrainFor(channels),
                    [&](int64_t begin, int64_t end) {
                      if (bias == nullptr) {
                        return std::fill(output + begin * channels,
                                         output + end * channels, T());
                      }
                      for (int64_t pixel = begin; pixel < end; ++pixel) {
                        std::copy_n(bias, channels, output + pixel * channels);
                      }
                    });
}

}  // namespace

// The product's panels also have room for depthwise weights.
template <typename T>
uint64_t TransposedFilters<T>::Bytes(const FilterShape& shape) {
  return RoundUp(PackedFilters<T>::Bytes(Pointwise(shape)), kAlignment);
}

template <typename T>
void TransposedFilters<T>::PackInto(const T* weights, const FilterShape& shape,
                                    T* packed, std::byte* scratch,
                                    ThreadPool& pool) {
  if (shape.channels == 0 || shape.filters == 0) return;
  if (IsDepthwise(shape)) {
    return Transposition(Shape{shape.groups, shape.taps}, Shape{1, 0},
                         sizeof(T))
        .Run(weights, packed, pool);
  }
  Transposition(Shape{shape.groups, shape.channels, shape.filters, shape.taps},
                Shape{0, 3, 2, 1}, sizeof(T))
      .Run(weights, scratch, pool);
  PackedFilters<T>::PackInto(reinterpret_cast<const T*>(scratch),
                             Pointwise(shape), packed, pool);
}

template <typename T>
ConvTransposePlan<T>::ConvTransposePlan(const Window& window,
                                        const FilterShape& shape, int threads)
    : window_(window),
      shape_(shape),
      threads_(threads),
      pixel_terms_(IsDepthwise(shape) ? shape.groups
                   : shape.channels > 0
                       ? shape.groups * shape.taps * shape.filters
                       : 0),
      block_pixels_(
          BlockPixels(window.images * window.output_pixels(), pixel_terms_)),
      terms_bytes_(
          IsDepthwise(shape)
              ? 0
              : RoundUp(block_pixels_ * pixel_terms_ * sizeof(T), kAlignment)),
      work_bytes_(std::max(ProductOf(block_pixels_).scratch_bytes(),
                           WindowSpanScratchBytes(window, threads))) {}

template <typename T>
ConvPlan<T> ConvTransposePlan<T>::ProductOf(int64_t pixels) const {
  return ConvPlan<T>({.axes = {{.input = pixels, .output = pixels}}},
                     Pointwise(shape_), threads_);
}

template <typename T>
void ConvTransposePlan<T>::Run(const T* input, const T* packed_filters,
                               const T* bias, T* output, std::byte* scratch,
                               ThreadPool& pool) const {
  const int64_t input_pixels = window_.output_pixels();
  const int64_t output_pixels = window_.input_pixels();
  const int64_t output_channels = shape_.groups * shape_.filters;
  // The bias goes in just ahead of the terms, which then find it in the cache.
  int64_t filled = 0;
  const auto fill_until = [&](int64_t pixel) {
    if (pixel <= filled) return;
    FillWithBias(bias, pixel - filled, output_channels,
                 output + filled * output_channels, pool);
    filled = pixel;
  };

  T* const terms = reinterpret_cast<T*>(scratch);
  std::byte* const work = scratch + terms_bytes_;
  const int64_t total = shape_.channels > 0 ? window_.images * input_pixels : 0;
  for (int64_t begin = 0; begin < total; begin += block_pixels_) {
    const int64_t end = std::min(total, begin + block_pixels_);
    const T* values = input + begin * shape_.groups * shape_.channels;
    if (!IsDepthwise(shape_)) {
      ProductOf(end - begin)
          .Run({.input = values,
                .packed_filters = packed_filters,
                .output = terms},
               work, pool);
      values = terms;
    }
    for (int64_t image = begin / input_pixels; image * input_pixels < end;
         ++image) {
      const int64_t origin = image * input_pixels;
      const int64_t first = std::max(begin, origin);
      const Terms own = {.values = values + (first - begin) * pixel_terms_,
                         .weights = packed_filters,
                         .begin = first - origin,
                         .end = std::min(end - origin, input_pixels)};
      const auto [top, bottom] = LinesReached(window_, own.begin, own.end);
      if (top >= bottom) continue;
      fill_until(image * output_pixels +
                 bottom * (output_pixels / window_.axes[0].input));
      Spread(own, top, bottom, output + image * output_pixels * output_channels,
             work, pool);
    }
  }
  fill_until(window_.images * output_pixels);
}

// Threads share out the lines of the output, so each sum has one writer, who
// adds its terms in the order of the input pixels.
template <typename T>
void ConvTransposePlan<T>::Spread(const Terms& terms, int64_t top,
                                  int64_t bottom, T* image, std::byte* scratch,
                                  ThreadPool& pool) const {
  const int64_t tasks = std::min<int64_t>(
      CeilDiv(terms.end - terms.begin, GrainFor(pixel_terms_)), 2 * threads_);
  const int64_t lines = CeilDiv(bottom - top, tasks);
  const uint64_t tap_bytes = WindowSpanScratchBytes(window_, 1);
  pool.ForEach(CeilDiv(bottom - top, lines), [&](int64_t task, int thread) {
    const int64_t first = top + task * lines;
    SpreadOnLines(terms, first, std::min(first + lines, bottom), image,
                  reinterpret_cast<Tap*>(scratch + thread * tap_bytes));
  });
}

template <typename T>
void ConvTransposePlan<T>::SpreadOnLines(Terms terms, int64_t top,
                                         int64_t bottom, T* image,
                                         Tap* taps) const {
  // To a window over these lines alone, the others are padding.
  Window band = window_;
  WindowAxis& axis = band.axes[0];
  const int64_t line_pixels = window_.output_pixels() / axis.output;
  const int64_t line_elements =
      window_.input_pixels() / axis.input * shape_.groups * shape_.filters;
  axis.input = bottom - top;
  axis.pad_begin += top;
  const auto pixels_before = [&](int64_t position) {
    const int64_t lines = std::min(WindowsBefore(axis, position), axis.output);
    return std::clamp(lines * line_pixels, terms.begin, terms.end);
  };
  ForEachWindowSpan(
      band, pixels_before(1 - axis.span()), pixels_before(axis.input), taps,
      [&](const WindowSpan& span) {
        const T* const values =
            terms.values + (span.output - terms.begin) * pixel_terms_;
        T* const lines = image + top * line_elements;
        RunWide([&] {
          IsDepthwise(shape_) ? AddDepthwiseSpan(span, shape_.groups, values,
                                                 terms.weights, lines)
                              : AddWindowSpan(span, shape_, values, lines);
        });
      });
}

template struct TransposedFilters<float>;
template struct TransposedFilters<double>;
template class ConvTransposePlan<float>;
template class ConvTransposePlan<double>;

}  // namespace tenon::cpu
