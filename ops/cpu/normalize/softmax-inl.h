// The steps of a row's softmax. The output may be the input.

#if defined(TENON_OPS_CPU_NORMALIZE_SOFTMAX_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef TENON_OPS_CPU_NORMALIZE_SOFTMAX_INL_H_
#undef TENON_OPS_CPU_NORMALIZE_SOFTMAX_INL_H_
#else
#define TENON_OPS_CPU_NORMALIZE_SOFTMAX_INL_H_
#endif

#include <cmath>
#include <cstdint>

#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"
#include "ops/cpu/elementwise/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// The maximum in every lane. It may miss a NaN, which still reaches the sum.
HWY_INLINE FloatVector RowMax(const float* row, int64_t count) {
  return hn::MaxOfLanes(
      FloatTag(),
      FoldVectors(
          0, count, Splat(-INFINITY),
          [](FloatVector a, FloatVector b) HWY_ATTR { return hn::Max(a, b); },
          [row](auto at) HWY_ATTR { return at.Load(row); }));
}

// Of the differences from `max`. Returns their sum.
HWY_INLINE double StoreExponentials(const float* input, FloatVector max,
                                    float* output, int64_t count) {
  return SumVectors(count, [&](auto at) HWY_ATTR {
    const FloatVector weight =
        ExpOfNonPositive(FloatTag(), hn::Sub(at.Load(input), max));
    at.Store(weight, output);
    return weight;
  });
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TENON_OPS_CPU_NORMALIZE_SOFTMAX_INL_H_
