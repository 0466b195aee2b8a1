#include "ops/cpu/sampling/logit_block.h"

#include <cmath>
#include <cstdint>

#include "ops/cpu/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/sampling/logit_block.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"
#include "ops/cpu/elementwise/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

HWY_FLATTEN float Largest(const float* logits, int64_t count) {
  const FloatVector lowest = Splat(-INFINITY);
  const FloatVector largest = FoldVectors(
      0, count, lowest, [](auto a, auto b) HWY_ATTR { return hn::Max(a, b); },
      [=](auto at) HWY_ATTR {
        const FloatVector x = at.Load(logits);
        return at.Pad(hn::IfThenElse(hn::IsNaN(x), Splat(INFINITY), x), lowest);
      });
  return hn::ReduceMax(FloatTag(), largest);
}

HWY_FLATTEN float Weigh(const float* logits, int64_t count, Weighting weighting,
                        float* weights) {
  const FloatVector sums = FoldVectors(
      0, count, Splat(0), [](auto a, auto b) HWY_ATTR { return hn::Add(a, b); },
      [=](auto at) HWY_ATTR {
        const FloatVector x = at.Pad(at.Load(logits), Splat(-INFINITY));
        const FloatVector exponent =
            hn::Mul(hn::Sub(x, Splat(weighting.top)), Splat(weighting.factor));
        const FloatVector weight =
            hn::IfThenElseZero(hn::Gt(x, Splat(weighting.floor)),
                               ExpOfNonPositive(FloatTag(), exponent));
        at.Store(weight, weights);
        return weight;
      });
  return hn::ReduceSum(FloatTag(), sums);
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

float LargestLogit(std::span<const float> logits) {
  return TENON_DISPATCH(Largest)(logits.data(), std::ssize(logits));
}

float WeighLogits(std::span<const float> logits, const Weighting& weighting,
                  float* weights) {
  return TENON_DISPATCH(Weigh)(logits.data(), std::ssize(logits), weighting,
                               weights);
}

}  // namespace tenon::cpu
#endif
