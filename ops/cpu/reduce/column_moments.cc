#include "ops/cpu/reduce/column_moments.h"

#include <algorithm>

#include "ops/cpu/dispatch.h"
#include "ops/cpu/prefetch_ahead.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/reduce/column_moments.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

constexpr int64_t kMostColumns = 512;
// So many rows are summed in float32, before they join totals in float64.
constexpr int64_t kBlockRows = 64;

// Of some rows' differences from the pivots, and of their squares.
struct BlockSums {
  float sums[kMostColumns];
  float squares[kMostColumns];
};

HWY_INLINE void SumBlock(const float* input, int64_t rows, int64_t columns,
                         int64_t stride, const float* pivots,
                         BlockSums& block) {
  // Few enough that rows a power of two apart do not evict one another.
  constexpr int64_t kRows = 8;
  std::fill_n(block.sums, columns, 0);
  std::fill_n(block.squares, columns, 0);
  for (int64_t first = 0; first < rows; first += kRows) {
    const int64_t end = std::min(rows, first + kRows);
    ForEachVector(columns, [&](auto at) HWY_ATTR {
      const FloatVector pivot = at.Load(pivots);
      FloatVector sum = Splat(0), square = Splat(0);
      for (int64_t row = first; row < end; ++row) {
        // The processor's own prefetcher does not follow this walk.
        PrefetchAhead(input + row * stride + at.index, 2 * kRows * stride);
        const FloatVector x = hn::Sub(at.Load(input + row * stride), pivot);
        sum = hn::Add(sum, x);
        square = hn::MulAdd(x, x, square);
      }
      at.Store(hn::Add(sum, at.Load(block.sums)), block.sums);
      at.Store(hn::Add(square, at.Load(block.squares)), block.squares);
    });
  }
}

// Differences are taken from the mean of the rows so far. So they are small,
// unless the mean moves, and then the variance is large too.
HWY_FLATTEN void MeasureColumns(const float* input, int64_t rows,
                                int64_t columns, int64_t stride,
                                Moments* output) {
  float pivots[kMostColumns];
  double means[kMostColumns], scatters[kMostColumns];
  std::copy_n(input, columns, pivots);
  std::copy_n(input, columns, means);
  std::fill_n(scatters, columns, 0);
  BlockSums block;
  for (int64_t done = 1; done < rows;) {
    const int64_t count = std::min({kBlockRows, 4 * done, rows - done});
    SumBlock(input + done * stride, count, columns, stride, pivots, block);
    const auto earlier = static_cast<double>(done);
    done += count;
    const double share = 1 / static_cast<double>(done);
    for (int64_t i = 0; i < columns; ++i) {
      const double gap = means[i] - pivots[i];
      const double sum = block.sums[i] + gap * earlier;
      scatters[i] += block.squares[i] + gap * gap * earlier - sum * sum * share;
      means[i] = pivots[i] + sum * share;
      pivots[i] = static_cast<float>(means[i]);
    }
  }
  const double share = 1 / static_cast<double>(rows);
  for (int64_t i = 0; i < columns; ++i)
    output[i] = {means[i], std::max(scatters[i], 0.0) * share};
}

void MeasureAll(const float* input, int64_t rows, int64_t columns,
                Moments* output) {
  for (int64_t first = 0; first < columns; first += kMostColumns) {
    MeasureColumns(input + first, rows, std::min(kMostColumns, columns - first),
                   columns, output + first);
  }
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

void ColumnMoments(const float* input, int64_t rows, int64_t columns,
                   Moments* output) {
  TENON_DISPATCH(MeasureAll)(input, rows, columns, output);
}

}  // namespace tenon::cpu
#endif  // HWY_ONCE
