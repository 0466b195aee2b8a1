#include "ops/cuda/softmax.h"

#include <cmath>

#include "ops/cuda/functions.h"
#include "ops/cuda/number.h"
#include "ops/cuda/team.h"
#include "ops/shared/extremes.h"

namespace tenon::cuda {
namespace {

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
  // The logarithm counts the maxima apart, or their weights of 1 would swallow
  // the small terms.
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
