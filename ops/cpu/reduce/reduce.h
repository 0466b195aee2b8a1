// The usual reductions: vectorised for float32, and plain for other types.
//
// Integers wrap, and a maximum or minimum with a NaN among its terms is NaN.
// With no terms the result is the identity, and a mean is NaN, or 0 for
// integers.

#ifndef TENON_OPS_CPU_REDUCE_REDUCE_H_
#define TENON_OPS_CPU_REDUCE_REDUCE_H_

#include <cstdint>
#include <functional>
#include <type_traits>

#include "ops/cpu/elementwise/extremes.h"
#include "ops/cpu/elementwise/wrapping.h"
#include "ops/cpu/reduce/reduction.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

void ReduceSum(const Reduction& plan, const float* input, float* output,
               ThreadPool& pool);
void ReduceMean(const Reduction& plan, const float* input, float* output,
                ThreadPool& pool);
void ReduceProduct(const Reduction& plan, const float* input, float* output,
                   ThreadPool& pool);
void ReduceMax(const Reduction& plan, const float* input, float* output,
               ThreadPool& pool);
void ReduceMin(const Reduction& plan, const float* input, float* output,
               ThreadPool& pool);

template <typename T>
void ReduceSum(const Reduction& plan, const T* input, T* output,
               ThreadPool& pool) {
  Reduce(
      plan, input, output, pool, T{0}, std::identity(),
      [](T a, T b) { return WrappingAdd(a, b); }, std::identity());
}

// Integers are summed in 64 bits, and their mean rounds towards zero.
template <typename T>
void ReduceMean(const Reduction& plan, const T* input, T* output,
                ThreadPool& pool) {
  using Total = std::conditional_t<sizeof(T) == 8, T, int64_t>;
  const auto terms = static_cast<Total>(plan.terms());
  Reduce(
      plan, input, output, pool, Total{0}, std::identity(),
      [](Total a, Total b) { return WrappingAdd(a, b); },
      [terms](Total sum) {
        return static_cast<T>(WrappingDivide(sum, terms));
      });
}

template <typename T>
void ReduceProduct(const Reduction& plan, const T* input, T* output,
                   ThreadPool& pool) {
  Reduce(
      plan, input, output, pool, T{1}, std::identity(),
      [](T a, T b) { return WrappingMultiply(a, b); }, std::identity());
}

template <typename T>
void ReduceMax(const Reduction& plan, const T* input, T* output,
               ThreadPool& pool) {
  Reduce(plan, input, output, pool, kLowest<T>, std::identity(), kMaxKeepingNan,
         std::identity());
}

template <typename T>
void ReduceMin(const Reduction& plan, const T* input, T* output,
               ThreadPool& pool) {
  Reduce(plan, input, output, pool, kHighest<T>, std::identity(),
         kMinKeepingNan, std::identity());
}

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_REDUCE_REDUCE_H_
