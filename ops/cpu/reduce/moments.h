// The mean and the variance over any axes, in one trip through memory. They
// stay accurate when the mean is far larger than the spread. With no terms they
// are NaN.

#ifndef TENON_OPS_CPU_REDUCE_MOMENTS_H_
#define TENON_OPS_CPU_REDUCE_MOMENTS_H_

#include "ops/cpu/reduce/reduction.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

struct Moments {
  double mean;
  double variance;  // Of the population: the divisor is the number of terms.
};

void ReduceMoments(const Reduction& plan, const float* input, Moments* output,
                   ThreadPool& pool);
void ReduceMoments(const Reduction& plan, const double* input, Moments* output,
                   ThreadPool& pool);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_REDUCE_MOMENTS_H_
