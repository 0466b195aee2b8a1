#include "ops/cuda/softmax.h"

#include <cmath>

#include "ops/cuda/fast_math.h"
#include "ops/cuda/functions.h"
#include "ops/cuda/number.h"
#include "ops/cuda/rows.h"
#include "ops/cuda/team.h"
#include "ops/shared/extremes.h"

namespace tenon::cuda {
namespace {

// A NaN is left out of a row's maximum, and reaches every output through the
// sum. The logarithm counts the maxima apart, or their weights of 1 would
// swallow the small terms.

template <int kPacks, typename T>
__global__ void __launch_bounds__(Rows::kMostThreads)
    SoftmaxRowsKernel(const __grid_constant__ Rows rows, bool logarithm,
                      const T* input, T* output) {
  const Row<T, kPacks> row(rows);
  typename Row<T, kPacks>::Numbers packs[kPacks];
  row.Load(row.In(input), kLowest<float>, packs);
  const auto for_each = [&](auto visit) {
#pragma unroll
    for (int i = 0; i < kPacks; ++i) {
      if (!row.Touches(i)) continue;
      for (float& x : packs[i].items) visit(x);
    }
  };
  const auto larger = [](float a, float b) { return std::fmax(a, b); };
  float top = kLowest<float>, sum = 0;
  for_each([&](float x) { top = larger(top, x); });
  top = row.template Combine<0>(top, kLowest<float>, larger);
  if (logarithm) {
    float maxima = 0;
    for_each([&](float& x) {
      x -= top;
      maxima += x == 0 ? 1 : 0;
      sum += x == 0 ? 0 : ExpFor<T>(x);
    });
    sum = row.template Combine<1>(sum, 0, Plus());
    const float norm =
        std::log1p(sum + (row.template Combine<2>(maxima, 0, Plus()) - 1));
    for_each([&](float& x) { x -= norm; });
  } else {
    for_each([&](float& x) { sum += x = ExpFor<T>(x - top); });
    const float norm = 1 / row.template Combine<1>(sum, 0, Plus());
    for_each([&](float& x) { x *= norm; });
  }
#pragma unroll
  for (int i = 0; i < kPacks; ++i) row.Store(packs[i], row.In(output), i);
}

template <int kWidth, typename T>
__global__ void SoftmaxKernel(const __grid_constant__ Teams teams,
                              bool logarithm, const T* input, T* output) {
  using Items = Pack<T, kWidth>;
  const Team team(teams);
  if (!team.has_line()) return;
  Wide<T> top = kLowest<Wide<T>>;
  team.ForEach<kWidth>([&](int64_t at, int64_t /*index*/) {
    for (const Items pack = Items::At(input + at); const T x : pack.items)
      top = std::fmax(top, Widen(x));
  });
  top = team.Combine(top, MaxKeepingNan());
  Wide<T> sum = 0, maxima = 0;
  team.ForEach<kWidth>([&](int64_t at, int64_t /*index*/) {
    for (const Items pack = Items::At(input + at); const T x : pack.items) {
      const Wide<T> shifted = Widen(x) - top;
      if (logarithm && shifted == 0) {
        ++maxima;
      } else {
        sum += std::exp(shifted);
      }
    }
  });
  sum = team.Combine(sum, Plus());
  const Wide<T> norm =
      logarithm ? std::log1p(sum + (team.Combine(maxima, Plus()) - 1))
                : 1 / sum;
  team.ForEach<kWidth>([&](int64_t at, int64_t /*index*/) {
    Items pack = Items::At(input + at);
    for (T& x : pack.items)
      x = Narrow<T>(logarithm ? Widen(x) - top - norm
                              : std::exp(Widen(x) - top) * norm);
    pack.Store(output + at);
  });
}

}  // namespace

template <typename T>
Status Softmax(AxisSplit split, bool logarithm, const T* input, T* output,
               Stream& stream) {
  if constexpr (BulkFloat<T>) {
    if (const auto rows = Rows::Of<T>(split, stream, input, output)) {
      NotePath("rows in registers");
      return Launch(stream,
                    rows->packs == 1 ? SoftmaxRowsKernel<1, T>
                                     : SoftmaxRowsKernel<Rows::kManyPacks, T>,
                    rows->grid(), *rows, logarithm, input, output);
    }
  }
  NotePath("three passes");
  constexpr int kWidth = kPackWidth<T>;
  const bool packs = split.inner == 1 && split.extent % kWidth == 0 &&
                     Pack<T, kWidth>::Aligns(input) &&
                     Pack<T, kWidth>::Aligns(output);
  const Teams teams(split, packs ? kWidth : 1);
  return Launch(stream, packs ? SoftmaxKernel<kWidth, T> : SoftmaxKernel<1, T>,
                teams.blocks(), teams, logarithm, input, output);
}

template Status Softmax(AxisSplit, bool, const Float16*, Float16*, Stream&);
template Status Softmax(AxisSplit, bool, const BFloat16*, BFloat16*, Stream&);
template Status Softmax(AxisSplit, bool, const float*, float*, Stream&);
template Status Softmax(AxisSplit, bool, const double*, double*, Stream&);

}  // namespace tenon::cuda
