// The logarithm of a sum of exponentials, which neither overflows nor
// underflows on the way. With no terms it is minus infinity.

#ifndef TENON_OPS_CPU_REDUCE_LOG_SUM_EXP_H_
#define TENON_OPS_CPU_REDUCE_LOG_SUM_EXP_H_

#include <cmath>
#include <utility>

#include "ops/cpu/elementwise/extremes.h"
#include "ops/cpu/reduce/real.h"
#include "ops/cpu/reduce/reduction.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// A sum of exponentials as `multiple * e^peak`, where the peak is the largest
// exponent. A peak that is not finite settles the sum, whatever the multiple.
template <typename T>
struct ExponentialSum {
  static ExponentialSum Empty() { return {kLowest<Real<T>>, 0}; }

  friend ExponentialSum operator+(ExponentialSum a, ExponentialSum b) {
    if (b.peak > a.peak || std::isnan(b.peak)) std::swap(a, b);
    if (std::isfinite(b.peak)) {
      a.multiple += b.multiple * std::exp(b.peak - a.peak);
    }
    return a;
  }

  T Logarithm() const {
    return FromReal<T>(std::isfinite(peak) ? peak + std::log(multiple) : peak);
  }

  Real<T> peak;
  Real<T> multiple;
};

void ReduceLogSumExp(const Reduction& plan, const float* input, float* output,
                     ThreadPool& pool);

template <typename T>
void ReduceLogSumExp(const Reduction& plan, const T* input, T* output,
                     ThreadPool& pool) {
  using Sum = ExponentialSum<T>;
  Reduce(
      plan, input, output, pool, Sum::Empty(),
      [](Real<T> exponent) { return Sum{exponent, 1}; },
      [](Sum a, Sum b) { return a + b; },
      [](Sum sum) { return sum.Logarithm(); });
}

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_REDUCE_LOG_SUM_EXP_H_
