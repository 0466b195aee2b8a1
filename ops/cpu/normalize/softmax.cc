#include "ops/cpu/normalize/softmax.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "ops/cpu/dispatch.h"
#include "ops/cpu/elementwise/loop_nest.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/normalize/softmax.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"
#include "ops/cpu/elementwise/vector_math-inl.h"
#include "ops/cpu/normalize/softmax-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

// Columns that are worked on together: a few cache lines of each row.
constexpr int64_t kStripWidth = 64;

HWY_INLINE HWY_FLATTEN void SoftmaxRow(const float* input, float* output,
                                       int64_t count) {
  const double sum =
      StoreExponentials(input, RowMax(input, count), output, count);
  const FloatVector scale = Splat(1 / static_cast<float>(sum));
  ForEachVector(count, [&](auto at) HWY_ATTR {
    at.Store(hn::Mul(at.Load(output), scale), output);
  });
}

// Each form of LogSoftmax counts the maxima apart from the other terms, and
// takes log1p. Added to their weight of 1, small terms would be lost.
HWY_INLINE HWY_FLATTEN void LogSoftmaxRow(const float* input, float* output,
                                          int64_t count) {
  const FloatVector max = RowMax(input, count);
  int64_t maxima = 0;
  const double rest = SumVectors(count, [&](auto at) HWY_ATTR {
    const FloatVector shifted = at.Pad(hn::Sub(at.Load(input), max), Splat(-1));
    const auto is_max = hn::Eq(shifted, Splat(0));
    maxima += hn::CountTrue(FloatTag(), is_max);
    return hn::IfThenZeroElse(is_max, ExpOfNonPositive(FloatTag(), shifted));
  });
  const FloatVector log_sum =
      Splat(static_cast<float>(std::log1p(rest + (maxima - 1))));
  ForEachVector(count, [&](auto at) HWY_ATTR {
    at.Store(hn::Sub(hn::Sub(at.Load(input), max), log_sum), output);
  });
}

template <bool kLog>
void Rows(const float* input, float* output, int64_t rows, int64_t extent) {
  for (int64_t i = 0; i < rows * extent; i += extent) {
    if constexpr (kLog) {
      LogSoftmaxRow(input + i, output + i, extent);
    } else {
      SoftmaxRow(input + i, output + i, extent);
    }
  }
}

// Calls `body(at, offset)` for each vector of each row of a strip.
template <class Body>
HWY_INLINE void ForEachVectorOfStrip(AxisSplit shape, int64_t width,
                                     Body body) {
  for (int64_t row = 0; row < shape.extent; ++row) {
    ForEachVector(width,
                  [&](auto at) HWY_ATTR { body(at, row * shape.inner); });
  }
}

// Works down `width` neighbouring columns, one to a lane.
template <bool kLog>
HWY_FLATTEN void Strip(const float* input, float* output, AxisSplit shape,
                       int64_t width) {
  float max[kStripWidth];
  std::fill_n(max, width, -INFINITY);
  ForEachVectorOfStrip(shape, width, [&](auto at, int64_t offset) HWY_ATTR {
    at.Store(hn::Max(at.Load(max), at.Load(input + offset)), max);
  });

  // Kahan's summation keeps long columns accurate.
  float sum[kStripWidth] = {};
  float excess[kStripWidth] = {};
  float maxima[kStripWidth] = {};
  ForEachVectorOfStrip(shape, width, [&](auto at, int64_t offset) HWY_ATTR {
    const FloatVector shifted = hn::Sub(at.Load(input + offset), at.Load(max));
    FloatVector weight = ExpOfNonPositive(FloatTag(), shifted);
    at.Store(kLog ? shifted : weight, output + offset);
    if constexpr (kLog) {
      const auto is_max = hn::Eq(shifted, Splat(0));
      at.Store(hn::Add(at.Load(maxima), hn::IfThenElseZero(is_max, Splat(1))),
               maxima);
      weight = hn::IfThenZeroElse(is_max, weight);
    }
    const FloatVector term = hn::Sub(weight, at.Load(excess));
    const FloatVector total = hn::Add(at.Load(sum), term);
    at.Store(hn::Sub(hn::Sub(total, at.Load(sum)), term), excess);
    at.Store(total, sum);
  });

  float normalizer[kStripWidth];
  for (int64_t i = 0; i < width; ++i)
    normalizer[i] = kLog ? std::log1p(sum[i] + (maxima[i] - 1)) : 1 / sum[i];
  ForEachVectorOfStrip(shape, width, [&](auto at, int64_t offset) HWY_ATTR {
    const FloatVector value = at.Load(output + offset);
    const FloatVector by = at.Load(normalizer);
    at.Store(kLog ? hn::Sub(value, by) : hn::Mul(value, by), output + offset);
  });
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {
namespace {

using HWY_NAMESPACE::kStripWidth;

template <bool kLog>
void PlainStrip(const double* input, double* output, AxisSplit shape,
                int64_t width) {
  const int64_t step = shape.inner;
  const int64_t end = shape.extent * step;
  for (int64_t column = 0; column < width; ++column) {
    double max = -HUGE_VAL;
    for (int64_t i = column; i < end; i += step) max = std::max(max, input[i]);
    double sum = 0;
    int64_t maxima = 0;
    for (int64_t i = column; i < end; i += step) {
      const double shifted = input[i] - max;
      const double weight = std::exp(shifted);
      output[i] = kLog ? shifted : weight;
      if (kLog && shifted == 0) {
        ++maxima;
      } else {
        sum += weight;
      }
    }
    const double log_sum = kLog ? std::log1p(sum + (maxima - 1)) : 0;
    for (int64_t i = column; i < end; i += step) {
      output[i] = kLog ? output[i] - log_sum : output[i] / sum;
    }
  }
}

template <typename T>
void ForEachStrip(void (*kernel)(const T*, T*, AxisSplit, int64_t),
                  AxisSplit shape, const T* input, T* output,
                  ThreadPool& pool) {
  if (shape.extent == 0 || shape.inner == 0) return;
  const int64_t strips = CeilDiv(shape.inner, kStripWidth);
  const int64_t grain =
      CeilDiv(kCostlyGrain, shape.extent * std::min(shape.inner, kStripWidth));
  pool.ForEachRange(shape.outer * strips, grain,
                    [&](int64_t begin, int64_t end) {
                      for (int64_t i = begin; i < end; ++i) {
                        const int64_t column = i % strips * kStripWidth;
                        const int64_t offset =
                            i / strips * shape.extent * shape.inner + column;
                        kernel(input + offset, output + offset, shape,
                               std::min(kStripWidth, shape.inner - column));
                      }
                    });
}

template <bool kLog>
void Vectorized(AxisSplit shape, const float* input, float* output,
                ThreadPool& pool) {
  if (shape.inner != 1 || shape.extent == 0) {
    return ForEachStrip(TENON_DISPATCH(Strip<kLog>), shape, input, output,
                        pool);
  }
  const auto kernel = TENON_DISPATCH(Rows<kLog>);
  pool.ForEachRange(shape.outer, CeilDiv(kCostlyGrain, shape.extent),
                    [&](int64_t begin, int64_t end) {
                      const int64_t offset = begin * shape.extent;
                      kernel(input + offset, output + offset, end - begin,
                             shape.extent);
                    });
}

}  // namespace

void Softmax(AxisSplit shape, const float* input, float* output,
             ThreadPool& pool) {
  Vectorized</*kLog=*/false>(shape, input, output, pool);
}

void Softmax(AxisSplit shape, const double* input, double* output,
             ThreadPool& pool) {
  ForEachStrip(PlainStrip</*kLog=*/false>, shape, input, output, pool);
}

void LogSoftmax(AxisSplit shape, const float* input, float* output,
                ThreadPool& pool) {
  Vectorized</*kLog=*/true>(shape, input, output, pool);
}

void LogSoftmax(AxisSplit shape, const double* input, double* output,
                ThreadPool& pool) {
  ForEachStrip(PlainStrip</*kLog=*/true>, shape, input, output, pool);
}

}  // namespace tenon::cpu
#endif  // HWY_ONCE
