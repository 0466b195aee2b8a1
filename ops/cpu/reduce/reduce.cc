// The float32 forms of all the reductions. They share one vector loop, and so
// one run of the compiler. Those that need several passes make them over one
// slab at a time, while it is in the cache.

#include "ops/cpu/reduce/reduce.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <type_traits>

#include "ops/cpu/dispatch.h"
#include "ops/cpu/reduce/log_sum_exp.h"
#include "ops/cpu/reduce/moments.h"
#include "ops/cpu/reduce/search.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/reduce/reduce.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"
#include "ops/cpu/elementwise/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

// An operation has an identity, and combines two vectors or the lanes of one.

struct Sum {
  static constexpr float kIdentity = 0;
  HWY_INLINE FloatVector operator()(FloatVector a, FloatVector b) const {
    return hn::Add(a, b);
  }
  HWY_INLINE float operator()(FloatVector lanes) const {
    return hn::ReduceSum(FloatTag(), lanes);
  }
};

template <bool kMax>
struct Extreme {
  static constexpr float kIdentity = kMax ? kLowest<float> : kHighest<float>;
  HWY_INLINE FloatVector operator()(FloatVector a, FloatVector b) const {
    return kMax ? MaxOrNan(a, b) : MinOrNan(a, b);
  }
  HWY_INLINE float operator()(FloatVector lanes) const {
    const FloatTag d;
    if (!hn::AllFalse(d, hn::IsNaN(lanes)))
      return std::numeric_limits<float>::quiet_NaN();
    return kMax ? hn::ReduceMax(d, lanes) : hn::ReduceMin(d, lanes);
  }
};

// Applies an operation to `term(x, pivot, position)` of each element x. The
// pivot is what an earlier pass found for the element's output, and the
// position counts the terms of the slab.
template <class Operation, class Term>
HWY_FLATTEN void Fold(const Slab slab, const float* input, const float* pivots,
                      float* partials, Term term) {
  const Operation operation;
  input += slab.offset;
  if (slab.term_stride == 1) {
    for (int64_t i = 0; i < slab.outputs; ++i) {
      const float* terms = input + i * slab.output_stride;
      const FloatVector pivot = Splat(pivots[i]);
      partials[i] = operation(FoldVectors(
          0, slab.terms, Splat(Operation::kIdentity), operation,
          [&](auto at) HWY_ATTR {
            return term(at.Load(terms), pivot, hn::Iota(FloatTag(), at.index));
          }));
    }
    return;
  }
  // A few rows at a time: enough to keep a total in a register, and not so many
  // that rows a power of two apart evict one another from the cache.
  constexpr int64_t kRows = 4;
  const auto fold_rows = [&](int64_t first, auto rows) HWY_ATTR {
    ForEachVector(slab.outputs, [=](auto at) HWY_ATTR {
      const FloatVector pivot = at.Load(pivots);
      FloatVector total = at.Load(partials);
      for (int64_t t = first; t < first + rows; ++t) {
        const FloatVector x = at.Load(input + t * slab.term_stride);
        total = operation(total, term(x, pivot, Splat(static_cast<float>(t))));
      }
      at.Store(total, partials);
    });
  };
  std::fill_n(partials, slab.outputs, Operation::kIdentity);
  int64_t t = 0;
  for (; t + kRows <= slab.terms; t += kRows)
    fold_rows(t, std::integral_constant<int64_t, kRows>());
  for (; t < slab.terms; ++t)
    fold_rows(t, std::integral_constant<int64_t, 1>());
}

// The same with a term of the element alone.
template <class Operation, class Term>
void Fold(const Slab& slab, const float* input, float* partials, Term term) {
  static constexpr float kNoPivots[Slab::kMaxOutputs] = {};
  Fold<Operation>(slab, input, kNoPivots, partials,
                  [term](FloatVector x, FloatVector, FloatVector)
                      HWY_ATTR { return term(x); });
}

void FoldSum(const Slab& slab, const float* input, float* partials) {
  Fold<Sum>(slab, input, partials, [](FloatVector x) HWY_ATTR { return x; });
}

void FoldMagnitudes(const Slab& slab, const float* input, float* partials) {
  Fold<Sum>(slab, input, partials,
            [](FloatVector x) HWY_ATTR { return hn::Abs(x); });
}

void FoldSquares(const Slab& slab, const float* input, float* partials) {
  Fold<Sum>(slab, input, partials,
            [](FloatVector x) HWY_ATTR { return hn::Mul(x, x); });
}

template <bool kMax>
void FoldExtreme(const Slab& slab, const float* input, float* partials) {
  Fold<Extreme<kMax>>(slab, input, partials,
                      [](FloatVector x) HWY_ATTR { return x; });
}

void FoldDifferences(const Slab& slab, const float* input, const float* centers,
                     float* sums, float* squares) {
  Fold<Sum>(slab, input, centers, sums,
            [](FloatVector x, FloatVector center, FloatVector)
                HWY_ATTR { return hn::Sub(x, center); });
  Fold<Sum>(slab, input, centers, squares,
            [](FloatVector x, FloatVector center, FloatVector) HWY_ATTR {
              return hn::Mul(hn::Sub(x, center), hn::Sub(x, center));
            });
}

void FoldExponentials(const Slab& slab, const float* input, const float* peaks,
                      float* sums) {
  Fold<Sum>(slab, input, peaks, sums,
            [](FloatVector x, FloatVector peak, FloatVector) HWY_ATTR {
              return ExpOfNonPositive(FloatTag(), hn::Sub(x, peak));
            });
}

// The first or last position at which each output has its extreme, or a NaN.
template <bool kLast>
void FoldPositions(const Slab& slab, const float* input, const float* extremes,
                   float* positions) {
  Fold<Extreme<kLast>>(
      slab, input, extremes, positions,
      [](FloatVector x, FloatVector extreme, FloatVector position) HWY_ATTR {
        return hn::IfThenElse(hn::Or(hn::Eq(x, extreme), hn::IsNaN(x)),
                              position, Splat(Extreme<kLast>::kIdentity));
      });
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {
namespace {

using FoldFunction = void(const Slab&, const float*, float*);

auto Over(const float* input, FoldFunction* fold) {
  return
      [=](const Slab& slab, float* partials) { fold(slab, input, partials); };
}

void SumAndDivide(const Reduction& plan, FoldFunction* fold, const float* input,
                  float* output, ThreadPool& pool, double divisor = 1) {
  plan.Run<float>(
      output, pool, 0.0, Over(input, fold), std::plus<double>(),
      [divisor](double sum) { return static_cast<float>(sum / divisor); });
}

// One output's sum of squares, in a type that holds the square of any float32.
double SumWideSquares(Slab slab, int64_t output, const float* input) {
  slab.offset += output * slab.output_stride;
  slab.outputs = 1;
  double sum = 0;
  FoldSlab(
      slab, input, &sum, 0.0, [](double x) { return x * x; },
      std::plus<double>());
  return sum;
}

// Some terms, summed up in a form that pools without cancellation.
struct Sample {
  friend Sample operator+(Sample a, Sample b) {
    if (a.count == 0) return b;
    const double count = a.count + b.count;
    const double gap = b.mean - a.mean;
    const double move = gap * (b.count / count);
    return {count, a.mean + move, a.scatter + b.scatter + gap * move * a.count};
  }

  double count;
  double mean;
  double scatter;  // The sum of the squared distances from the mean.
};

Moments MomentsOf(Sample sample) {
  if (sample.count == 0) return {NAN, NAN};
  return {sample.mean, sample.scatter / sample.count};
}

template <bool kMax>
void SearchInVectors(const Reduction& plan, Seek<kMax> seek, const float* input,
                     int64_t* indices, ThreadPool& pool) {
  const auto fold_extremes = TENON_DISPATCH(FoldExtreme<kMax>);
  const auto fold_positions = seek.last_wins
                                  ? TENON_DISPATCH(FoldPositions<true>)
                                  : TENON_DISPATCH(FoldPositions<false>);
  const auto fold = [&](const Slab& slab, Candidate<float>* winners) {
    float extremes[Slab::kMaxOutputs], positions[Slab::kMaxOutputs];
    fold_extremes(slab, input, extremes);
    fold_positions(slab, input, extremes, positions);
    for (int64_t i = 0; i < slab.outputs; ++i) {
      winners[i] = {extremes[i],
                    slab.first_term + static_cast<int64_t>(positions[i])};
    }
  };
  plan.Run<Candidate<float>>(
      indices, pool, seek.template Nobody<float>(), fold, seek,
      [](Candidate<float> winner) { return winner.index; });
}

}  // namespace

void ReduceSum(const Reduction& plan, const float* input, float* output,
               ThreadPool& pool) {
  SumAndDivide(plan, TENON_DISPATCH(FoldSum), input, output, pool);
}

void ReduceMean(const Reduction& plan, const float* input, float* output,
                ThreadPool& pool) {
  SumAndDivide(plan, TENON_DISPATCH(FoldSum), input, output, pool,
               std::max<double>(plan.terms(), 1));
}

void ReduceSumSquare(const Reduction& plan, const float* input, float* output,
                     ThreadPool& pool) {
  SumAndDivide(plan, TENON_DISPATCH(FoldSquares), input, output, pool);
}

void ReduceL1(const Reduction& plan, const float* input, float* output,
              ThreadPool& pool) {
  SumAndDivide(plan, TENON_DISPATCH(FoldMagnitudes), input, output, pool);
}

void ReduceL2(const Reduction& plan, const float* input, float* output,
              ThreadPool& pool) {
  // Squares that underflow cannot matter to a sum above this.
  constexpr float kLeastSound = 0x1p-100f;
  const auto fold_squares = TENON_DISPATCH(FoldSquares);
  const auto fold = [&](const Slab& slab, double* partials) {
    float sums[Slab::kMaxOutputs];
    fold_squares(slab, input, sums);
    for (int64_t i = 0; i < slab.outputs; ++i) {
      const bool is_sound = sums[i] > kLeastSound && std::isfinite(sums[i]);
      partials[i] = is_sound ? sums[i] : SumWideSquares(slab, i, input);
    }
  };
  plan.Run<double>(
      output, pool, 0.0, fold, std::plus<double>(),
      [](double sum) { return static_cast<float>(std::sqrt(sum)); });
}

void ReduceLogSum(const Reduction& plan, const float* input, float* output,
                  ThreadPool& pool) {
  plan.Run<float>(output, pool, 0.0, Over(input, TENON_DISPATCH(FoldSum)),
                  std::plus<double>(),
                  [](double sum) { return static_cast<float>(std::log(sum)); });
}

void ReduceMax(const Reduction& plan, const float* input, float* output,
               ThreadPool& pool) {
  plan.Run<float>(output, pool, kLowest<float>,
                  Over(input, TENON_DISPATCH(FoldExtreme<true>)),
                  MaxKeepingNan(), std::identity());
}

void ReduceMin(const Reduction& plan, const float* input, float* output,
               ThreadPool& pool) {
  plan.Run<float>(output, pool, kHighest<float>,
                  Over(input, TENON_DISPATCH(FoldExtreme<false>)),
                  MinKeepingNan(), std::identity());
}

void ReduceLogSumExp(const Reduction& plan, const float* input, float* output,
                     ThreadPool& pool) {
  using Sum = ExponentialSum<float>;
  const auto fold_peaks = TENON_DISPATCH(FoldExtreme<true>);
  const auto fold_exponentials = TENON_DISPATCH(FoldExponentials);
  const auto fold = [&](const Slab& slab, Sum* sums) {
    float peaks[Slab::kMaxOutputs], multiples[Slab::kMaxOutputs];
    fold_peaks(slab, input, peaks);
    fold_exponentials(slab, input, peaks, multiples);
    for (int64_t i = 0; i < slab.outputs; ++i) {
      sums[i] = {peaks[i], multiples[i]};
    }
  };
  plan.Run<Sum>(output, pool, Sum::Empty(), fold, std::plus<Sum>(),
                [](Sum sum) { return sum.Logarithm(); });
}

void ReduceMoments(const Reduction& plan, const float* input, Moments* output,
                   ThreadPool& pool) {
  const auto fold_sums = TENON_DISPATCH(FoldSum);
  const auto fold_differences = TENON_DISPATCH(FoldDifferences);
  // A float32 mean can be off by a good part of the spread. The differences
  // from it are exact in that case, and their own mean is what it missed.
  const auto fold = [&](const Slab& slab, Sample* samples) {
    float estimates[Slab::kMaxOutputs];
    float sums[Slab::kMaxOutputs], squares[Slab::kMaxOutputs];
    const auto count = static_cast<float>(slab.terms);
    fold_sums(slab, input, estimates);
    for (int64_t i = 0; i < slab.outputs; ++i) estimates[i] /= count;
    fold_differences(slab, input, estimates, sums, squares);
    for (int64_t i = 0; i < slab.outputs; ++i) {
      const double missed = double{sums[i]} / count;
      samples[i] = {count, estimates[i] + missed,
                    std::max(squares[i] - missed * sums[i], 0.0)};
    }
  };
  plan.Run<Sample>(output, pool, Sample{}, fold, std::plus<Sample>(),
                   MomentsOf);
}

void ReduceMoments(const Reduction& plan, const double* input, Moments* output,
                   ThreadPool& pool) {
  Reduce(
      plan, input, output, pool, Sample{},
      [](double x) { return Sample{1, x, 0}; }, std::plus<Sample>(), MomentsOf);
}

void Search(const Reduction& plan, SeekMaximum seek, const float* input,
            int64_t* indices, ThreadPool& pool) {
  SearchInVectors(plan, seek, input, indices, pool);
}

void Search(const Reduction& plan, SeekMinimum seek, const float* input,
            int64_t* indices, ThreadPool& pool) {
  SearchInVectors(plan, seek, input, indices, pool);
}

}  // namespace tenon::cpu
#endif  // HWY_ONCE
