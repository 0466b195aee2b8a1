// The usual reductions: vectorised for float32, and plain for other types.
//
// Sums and products of integers wrap. Their means, roots and logarithms do not,
// and round towards zero. A maximum or minimum with a NaN among its terms is
// NaN. With no terms the result is the identity, and a mean is NaN, or 0 for
// integers.

#ifndef TENON_OPS_CPU_REDUCE_REDUCE_H_
#define TENON_OPS_CPU_REDUCE_REDUCE_H_

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <type_traits>

#include "ops/cpu/reduce/reduction.h"
#include "ops/shared/extremes.h"
#include "ops/shared/real.h"
#include "ops/shared/wrapping.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

void ReduceSum(const Reduction& plan, const float* input, float* output,
               ThreadPool& pool);
// A mean of no terms is 0, as PyTorch's export of an empty embedding bag needs.
void ReduceMean(const Reduction& plan, const float* input, float* output,
                ThreadPool& pool);
void ReduceSumSquare(const Reduction& plan, const float* input, float* output,
                     ThreadPool& pool);
void ReduceL1(const Reduction& plan, const float* input, float* output,
              ThreadPool& pool);
// Accurate even where the squares are beyond the range of float32.
void ReduceL2(const Reduction& plan, const float* input, float* output,
              ThreadPool& pool);
void ReduceLogSum(const Reduction& plan, const float* input, float* output,
                  ThreadPool& pool);
void ReduceMax(const Reduction& plan, const float* input, float* output,
               ThreadPool& pool);
void ReduceMin(const Reduction& plan, const float* input, float* output,
               ThreadPool& pool);

// Each output is `finish` of the sum, as a Total, of its `term(element)`s.
template <typename Total, typename T, typename Term,
          typename Finish = std::identity>
void SumTerms(const Reduction& plan, const T* input, T* output,
              ThreadPool& pool, Term term, Finish finish = {}) {
  Reduce(
      plan, input, output, pool, Total{0}, term,
      [](Total a, Total b) { return WrappingAdd(a, b); }, finish);
}

template <typename T>
void ReduceSum(const Reduction& plan, const T* input, T* output,
               ThreadPool& pool) {
  SumTerms<T>(plan, input, output, pool, std::identity());
}

template <typename T>
void ReduceMean(const Reduction& plan, const T* input, T* output,
                ThreadPool& pool) {
  using Total = std::conditional_t<std::is_integral_v<T>, __int128, T>;
  const auto terms = static_cast<Total>(std::max<int64_t>(plan.terms(), 1));
  SumTerms<Total>(plan, input, output, pool, std::identity(),
                  [terms](Total sum) { return static_cast<T>(sum / terms); });
}

template <typename T>
void ReduceSumSquare(const Reduction& plan, const T* input, T* output,
                     ThreadPool& pool) {
  SumTerms<T>(plan, input, output, pool,
              [](T x) { return WrappingMultiply(x, x); });
}

template <typename T>
void ReduceL1(const Reduction& plan, const T* input, T* output,
              ThreadPool& pool) {
  SumTerms<T>(plan, input, output, pool,
              [](T x) { return x > 0 ? x : WrappingNegate(x); });
}

template <typename T>
void ReduceL2(const Reduction& plan, const T* input, T* output,
              ThreadPool& pool) {
  SumTerms<Real<T>>(
      plan, input, output, pool, [](Real<T> x) { return x * x; },
      [](Real<T> sum) { return FromReal<T>(std::sqrt(sum)); });
}

template <typename T>
void ReduceLogSum(const Reduction& plan, const T* input, T* output,
                  ThreadPool& pool) {
  SumTerms<Real<T>>(plan, input, output, pool, std::identity(),
                    [](Real<T> sum) { return FromReal<T>(std::log(sum)); });
}

// Never in vectors: of large and small factors in turn, one lane would overflow
// and the next underflow.
template <typename T>
void ReduceProduct(const Reduction& plan, const T* input, T* output,
                   ThreadPool& pool) {
  using Total = std::conditional_t<std::is_integral_v<T>, T, double>;
  Reduce(
      plan, input, output, pool, Total{1}, std::identity(),
      [](Total a, Total b) { return WrappingMultiply(a, b); },
      [](Total product) { return static_cast<T>(product); });
}

template <typename T>
void ReduceMax(const Reduction& plan, const T* input, T* output,
               ThreadPool& pool) {
  Reduce(plan, input, output, pool, kLowest<T>, std::identity(),
         MaxKeepingNan(), std::identity());
}

template <typename T>
void ReduceMin(const Reduction& plan, const T* input, T* output,
               ThreadPool& pool) {
  Reduce(plan, input, output, pool, kHighest<T>, std::identity(),
         MinKeepingNan(), std::identity());
}

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_REDUCE_REDUCE_H_
