#include "ops/cpu/attention/exponentiate.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "ops/cpu/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/attention/exponentiate.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"
#include "ops/cpu/elementwise/vector_math-inl.h"
#include "ops/cpu/normalize/softmax-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

HWY_FLATTEN Exponentials<float> ExponentiateRow(float* scores,
                                                const float* bias, float hiding,
                                                int64_t count) {
  if (bias != nullptr) {
    ForEachVector(count, [=](auto at) HWY_ATTR {
      const FloatVector addend = at.Load(bias);
      at.Store(hn::IfThenElse(hn::Le(addend, Splat(hiding)), Splat(-INFINITY),
                              hn::Add(at.Load(scores), addend)),
               scores);
    });
  }
  const FloatVector largest = RowMax(scores, count);
  const FloatVector top =
      hn::IfThenZeroElse(hn::Eq(largest, Splat(-INFINITY)), largest);
  return {hn::GetLane(top),
          static_cast<float>(StoreExponentials(scores, top, scores, count))};
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

Exponentials<float> Exponentiate(float* scores, const float* bias, float hiding,
                                 int64_t count) {
  return TENON_DISPATCH(ExponentiateRow)(scores, bias, hiding, count);
}

Exponentials<double> Exponentiate(double* scores, const double* bias,
                                  double hiding, int64_t count) {
  for (int64_t i = 0; bias != nullptr && i < count; ++i)
    scores[i] = bias[i] <= hiding ? -INFINITY : scores[i] + bias[i];
  const double top = *std::max_element(scores, scores + count);
  Exponentials<double> result = {top == -INFINITY ? 0 : top, 0};
  for (int64_t i = 0; i < count; ++i) {
    scores[i] = std::exp(scores[i] - result.top);
    result.sum += scores[i];
  }
  return result;
}

}  // namespace tenon::cpu
#endif
