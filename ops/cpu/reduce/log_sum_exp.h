// The logarithm of a sum of exponentials, which neither overflows nor
// underflows on the way. With no terms it is minus infinity.

#ifndef TENON_OPS_CPU_REDUCE_LOG_SUM_EXP_H_
#define TENON_OPS_CPU_REDUCE_LOG_SUM_EXP_H_

#include <cmath>
#include <utility>

#include "ops/cpu/reduce/reduction.h"
#include "ops/shared/exponential_sum.h"
#include "ops/shared/extremes.h"
#include "ops/shared/real.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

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
