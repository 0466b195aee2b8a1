#include "ops/cpu/resample/resize.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "ops/cpu/elementwise/element_size.h"

namespace tenon::cpu {
namespace {

// Whether the table repeats each pixel twice, as most networks' do.
bool Doubles(const ResizeTable& table) {
  if (table.output() != 2 * table.input()) return false;
  for (int64_t pixel = 0; pixel < table.output(); ++pixel) {
    if (table.firsts()[pixel] != pixel / 2) return false;
  }
  return true;
}

// `bytes`, the size of a pixel, may be a constant.
void PickRow(const ResizeTable& table, bool doubles, auto bytes,
             const std::byte* __restrict input, std::byte* __restrict output) {
  const int64_t* const firsts = table.firsts();
  const int64_t pixels = table.output();
  if (doubles) {
    int64_t i = 0;
    // Rows are too short to repay a choice of instruction set.
    using Words = uint32_t __attribute__((vector_size(16)));
    for (; bytes == 4 && i + 4 <= pixels / 2; i += 4) {
      Words words;
      std::memcpy(&words, input + 4 * i, sizeof words);
      const auto pairs =
          __builtin_shufflevector(words, words, 0, 0, 1, 1, 2, 2, 3, 3);
      std::memcpy(output + 8 * i, &pairs, sizeof pairs);
    }
    for (; i < pixels / 2; ++i) {
      std::memcpy(output + 2 * i * bytes, input + i * bytes, bytes);
      std::memcpy(output + (2 * i + 1) * bytes, input + i * bytes, bytes);
    }
    return;
  }
  for (int64_t i = 0; i < pixels; ++i) {
    std::memcpy(output + i * bytes, input + firsts[i] * bytes, bytes);
  }
}

// Output pixels [begin, end) of a line whose pixels are single elements.
template <typename T>
void BlendElements(const ResizeTable& table, int64_t begin, int64_t end,
                   const T* input, T* __restrict output) {
  for (int64_t pixel = begin; pixel < end; ++pixel) {
    const T* values = input + table.firsts()[pixel];
    const std::span<const double> weights = table.weights(pixel);
    double sum = weights[0] * values[0];
    if (weights.size() == 2) {
      sum += weights[1] * values[1];
    } else {
      for (size_t i = 1; i < weights.size(); ++i) sum += weights[i] * values[i];
    }
    output[pixel] = sum;
  }
}

// One output pixel of `width` elements, from consecutive pixels of `input`.
template <typename T>
void BlendRows(std::span<const double> weights, int64_t width, const T* input,
               T* __restrict output) {
  if (weights.size() == 2) {
    const T first = weights[0];
    const T second = weights[1];
    for (int64_t i = 0; i < width; ++i) {
      output[i] = first * input[i] + second * input[width + i];
    }
    return;
  }
  // A stretched filter can have any number of terms, so sums are double.
  constexpr int64_t kBlock = 256;
  double sums[kBlock];
  for (int64_t begin = 0; begin < width; begin += kBlock) {
    const int64_t count = std::min(kBlock, width - begin);
    const T* row = input + begin;
    for (int64_t i = 0; i < count; ++i) sums[i] = weights[0] * row[i];
    for (const double weight : weights.subspan(1)) {
      row += width;
      for (int64_t i = 0; i < count; ++i) sums[i] += weight * row[i];
    }
    std::copy_n(sums, count, output + begin);
  }
}

// From [outer, table.input(), inner] to [outer, table.output(), inner].
template <typename T>
void BlendAxis(const ResizeTable& table, int64_t outer, int64_t inner,
               const T* input, T* output, ThreadPool& pool) {
  const int64_t pixels = table.output();
  const auto blend = [&](int64_t begin, int64_t end) {
    for (int64_t line = begin / pixels; line * pixels < end; ++line) {
      const int64_t from = std::max<int64_t>(begin - line * pixels, 0);
      const int64_t to = std::min(end - line * pixels, pixels);
      const T* source = input + line * table.input() * inner;
      T* target = output + line * pixels * inner;
      if (inner == 1) {
        BlendElements(table, from, to, source, target);
        continue;
      }
      for (int64_t pixel = from; pixel < to; ++pixel) {
        BlendRows(table.weights(pixel), inner,
                  source + table.firsts()[pixel] * inner,
                  target + pixel * inner);
      }
    }
  };
  const int64_t cost = inner * std::ssize(table.weights(pixels / 2));
  pool.ForEachRange(outer * pixels, GrainFor(cost), blend);
}

}  // namespace

Resizing::Resizing(const Shape& input, std::vector<ResizedAxis> axes)
    : input_(input), output_(input), axes_(std::move(axes)) {
  for (const auto& [axis, table] : axes_) output_[axis] = table.output();
  PlanPasses();
}

// Axes shrink before any grows, so nothing between is larger than both ends.
// Outer axes, along which whole rows are blended in vectors, get the passes
// with the most data.
void Resizing::PlanPasses() {
  Shape shape = input_;
  const auto shrinks = [&](size_t index) {
    return axes_[index].table.output() < axes_[index].table.input();
  };
  const auto add = [&](size_t index) {
    const auto& [axis, table] = axes_[index];
    const AxisSplit split = SplitAt(shape, axis);
    shape[axis] = table.output();
    if (passes_.size() + 1 < axes_.size()) {
      int64_t& buffer = buffers_[passes_.size() % 2];
      buffer = std::max(buffer, Product(shape));
    }
    passes_.push_back({index, split.outer, split.inner});
  };
  for (size_t index = 0; index < axes_.size(); ++index) {
    if (shrinks(index)) add(index);
  }
  for (size_t index = axes_.size(); index-- > 0;) {
    if (!shrinks(index)) add(index);
  }
}

// A row spans the last resized axis and those after it.
int64_t Resizing::SourceRow(int64_t row) const {
  int64_t source = 0;
  int64_t stride = 1;
  // The resized axes before `axis` are the first `earlier` of axes_.
  size_t earlier = axes_.size() - 1;
  size_t axis = axes_.back().axis;
  while (earlier > 0) {
    int64_t index = row % output_[--axis];
    row /= output_[axis];
    if (axes_[earlier - 1].axis == axis) {
      index = axes_[--earlier].table.firsts()[index];
    }
    source += index * stride;
    stride *= input_[axis];
  }
  return source + row * stride;
}

void Resizing::Pick(const std::byte* input, std::byte* output,
                    int64_t element_size, ThreadPool& pool) const {
  if (is_identity()) {
    std::memcpy(output, input, Product(input_) * element_size);
    return;
  }
  const ResizeTable& table = axes_.back().table;
  const AxisSplit split = SplitAt(output_, axes_.back().axis);
  const int64_t pixel_bytes = split.inner * element_size;
  const int64_t row_bytes = split.extent * pixel_bytes;
  const bool doubles = Doubles(table);
  const auto pick_rows = [&](auto bytes, int64_t begin, int64_t end) {
    for (int64_t row = begin, previous = -1; row < end; ++row) {
      const int64_t source = SourceRow(row);
      std::byte* const target = output + row * row_bytes;
      if (source == std::exchange(previous, source)) {
        std::memcpy(target, target - row_bytes, row_bytes);
      } else {
        PickRow(table, doubles, bytes,
                input + source * table.input() * pixel_bytes, target);
      }
    }
  };
  pool.ForEachRange(split.outer, GrainFor(split.extent * split.inner),
                    [&](int64_t begin, int64_t end) {
                      if (split.inner > 1) {
                        return pick_rows(pixel_bytes, begin, end);
                      }
                      WithElementSize(element_size, [&](auto bytes) {
                        pick_rows(bytes, begin, end);
                      });
                    });
}

template <typename T>
void Resizing::Blend(const T* input, T* output, T* scratch,
                     ThreadPool& pool) const {
  for (size_t i = 0; i < passes_.size(); ++i) {
    const Pass& pass = passes_[i];
    T* const target =
        i + 1 == passes_.size() ? output : scratch + i % 2 * buffers_[0];
    BlendAxis(axes_[pass.index].table, pass.outer, pass.inner, input, target,
              pool);
    input = target;
  }
}

template void Resizing::Blend(const float*, float*, float*, ThreadPool&) const;
template void Resizing::Blend(const double*, double*, double*,
                              ThreadPool&) const;

}  // namespace tenon::cpu
