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
                                                const float* bias,
                                                int64_t count) {
  if (bias != nullptr) {
    ForEachVector(count, [=](auto at) HWY_ATTR {
      at.Store(hn::Add(at.Load(scores), at.Load(bias)), scores);
    });
  }
  const FloatVector top = RowMax(scores, count);
  return {hn::GetLane(top),
          static_cast<float>(StoreExponentials(scores, top, scores, count))};
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

Exponentials<float> Exponentiate(float* scores, const float* bias,
                                 int64_t count) {
  return TENON_DISPATCH(ExponentiateRow)(scores, bias, count);
}

Exponentials<double> Exponentiate(double* scores, const double* bias,
                                  int64_t count) {
  for (int64_t i = 0; bias != nullptr && i < count; ++i) scores[i] += bias[i];
  Exponentials<double> result = {*std::max_element(scores, scores + count), 0};
  for (int64_t i = 0; i < count; ++i) {
    scores[i] = std::exp(scores[i] - result.top);
    result.sum += scores[i];
  }
  return result;
}

}  // namespace tenon::cpu
#endif
