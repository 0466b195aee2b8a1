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

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

HWY_FLATTEN void SoftcapRow(float* scores, float cap, int64_t count) {
  ForEachVector(count, [=](auto at) HWY_ATTR {
    const FloatVector ratio = hn::Div(at.Load(scores), Splat(cap));
    at.Store(hn::Mul(Tanh(FloatTag(), ratio), Splat(cap)), scores);
  });
}

HWY_FLATTEN void AddBiasRow(float* scores, const float* bias, float hiding,
                            int64_t count) {
  ForEachVector(count, [=](auto at) HWY_ATTR {
    const FloatVector addend = at.Load(bias);
    at.Store(hn::IfThenElse(hn::Le(addend, Splat(hiding)), Splat(-INFINITY),
                            hn::Add(at.Load(scores), addend)),
             scores);
  });
}

HWY_FLATTEN Exponentials<float> ExponentiateRow(float* scores, int64_t count) {
  const FloatTag d;
  FloatVector largest = Splat(-INFINITY), sum = Splat(0);
  // It may miss a NaN, which still reaches the sum.
  ForEachVector(count, [&](auto at) HWY_ATTR {
    largest = hn::Max(largest, at.Pad(at.Load(scores), Splat(-INFINITY)));
  });
  largest = hn::MaxOfLanes(d, largest);
  const FloatVector top =
      hn::IfThenZeroElse(hn::Eq(largest, Splat(-INFINITY)), largest);
  ForEachVector(count, [&](auto at) HWY_ATTR {
    const FloatVector weight =
        ExpOfNonPositive(d, hn::Sub(at.Load(scores), top));
    at.Store(weight, scores);
    sum = hn::Add(sum, at.Pad(weight, Splat(0)));
  });
  return {hn::GetLane(top), hn::ReduceSum(d, sum)};
}

HWY_FLATTEN void ScaleRow(const float* x, float factor, int64_t count,
                          float* y) {
  ForEachVector(count, [=](auto at) HWY_ATTR {
    at.Store(hn::Mul(at.Load(x), Splat(factor)), y);
  });
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

void Softcap(float* scores, float cap, int64_t count) {
  TENON_DISPATCH(SoftcapRow)(scores, cap, count);
}

void Softcap(double* scores, double cap, int64_t count) {
  for (int64_t i = 0; i < count; ++i)
    scores[i] = cap * std::tanh(scores[i] / cap);
}

void AddBias(float* scores, const float* bias, float hiding, int64_t count) {
  TENON_DISPATCH(AddBiasRow)(scores, bias, hiding, count);
}

void AddBias(double* scores, const double* bias, double hiding, int64_t count) {
  for (int64_t i = 0; i < count; ++i)
    scores[i] = bias[i] <= hiding ? -INFINITY : scores[i] + bias[i];
}

Exponentials<float> Exponentiate(float* scores, int64_t count) {
  return TENON_DISPATCH(ExponentiateRow)(scores, count);
}

Exponentials<double> Exponentiate(double* scores, int64_t count) {
  const double top = *std::max_element(scores, scores + count);
  Exponentials<double> result = {top == -INFINITY ? 0 : top, 0};
  for (int64_t i = 0; i < count; ++i) {
    scores[i] = std::exp(scores[i] - result.top);
    result.sum += scores[i];
  }
  return result;
}

void Scale(const float* x, float factor, int64_t count, float* y) {
  TENON_DISPATCH(ScaleRow)(x, factor, count, y);
}

void Scale(const double* x, double factor, int64_t count, double* y) {
  for (int64_t i = 0; i < count; ++i) y[i] = x[i] * factor;
}

}  // namespace tenon::cpu
#endif
