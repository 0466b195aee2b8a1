#include "ops/cpu/elementwise/unary.h"

#include <limits>

#include "ops/cpu/dispatch.h"
#include "ops/cpu/elementwise/loop_nest.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/elementwise/unary.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_logarithm-inl.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"
#include "ops/cpu/elementwise/vector_math-inl.h"
#include "ops/cpu/elementwise/vector_trigonometry-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

template <class Function>
HWY_INLINE void Apply(const float* input, const FloatBlock block,
                      Function function) {
  for (int64_t row = 0; row < block.rows; ++row) {
    ForEachVector(
        block.columns, [=, first = row * block.stride](auto at) HWY_ATTR {
          at.Store(function(at.Load(input + first)), block.values + first);
        });
  }
}

HWY_FLATTEN void ClampRun(const float* input, const FloatBlock& block,
                          float low, float high) {
  Apply(input, block, [=](FloatVector x) HWY_ATTR {
    return ClampKeepingNan(x, Splat(low), Splat(high));
  });
}

HWY_FLATTEN void LeakyReluRun(const float* input, const FloatBlock& block,
                              float slope) {
  Apply(input, block, [=](FloatVector x) HWY_ATTR {
    return hn::IfThenElse(hn::Lt(x, Splat(0)), hn::Mul(x, Splat(slope)), x);
  });
}

HWY_FLATTEN void HardSigmoidRun(const float* input, const FloatBlock& block,
                                float slope, float offset) {
  Apply(input, block, [=](FloatVector x) HWY_ATTR {
    return ClampKeepingNan(hn::MulAdd(x, Splat(slope), Splat(offset)), Splat(0),
                           Splat(1));
  });
}

HWY_FLATTEN void SwishRun(const float* input, const FloatBlock& block,
                          float rate) {
  if (rate == 1) {
    return Apply(input, block, [](FloatVector x) HWY_ATTR {
      return hn::Mul(x, Sigmoid(FloatTag(), x));
    });
  }
  Apply(input, block, [=](FloatVector x) HWY_ATTR {
    return hn::Mul(x, Sigmoid(FloatTag(), hn::Mul(x, Splat(rate))));
  });
}

HWY_FLATTEN void EluRun(const float* input, const FloatBlock& block,
                        EluCurve curve) {
  Apply(input, block, [=](FloatVector x) HWY_ATTR {
    const FloatVector fall = Expm1(FloatTag(), hn::Mul(x, Splat(curve.rate)));
    return hn::IfThenElse(hn::Lt(x, Splat(0)),
                          hn::Mul(fall, Splat(curve.depth)),
                          hn::Mul(x, Splat(curve.slope)));
  });
}

HWY_FLATTEN void HardSwishRun(const float* input, const FloatBlock& block) {
  Apply(input, block,
        [](FloatVector x) HWY_ATTR { return HardSwish(FloatTag(), x); });
}

HWY_FLATTEN void AbsRun(const float* input, const FloatBlock& block) {
  Apply(input, block, [](FloatVector x) HWY_ATTR { return hn::Abs(x); });
}

HWY_FLATTEN void NegateRun(const float* input, const FloatBlock& block) {
  Apply(input, block, [](FloatVector x) HWY_ATTR { return hn::Neg(x); });
}

// Highway's rounding for SSE2 loses the sign of a zero.
HWY_FLATTEN void CeilRun(const float* input, const FloatBlock& block) {
  Apply(input, block,
        [](FloatVector x) HWY_ATTR { return hn::CopySign(hn::Ceil(x), x); });
}

HWY_FLATTEN void FloorRun(const float* input, const FloatBlock& block) {
  Apply(input, block,
        [](FloatVector x) HWY_ATTR { return hn::CopySign(hn::Floor(x), x); });
}

HWY_FLATTEN void RoundRun(const float* input, const FloatBlock& block) {
  Apply(input, block,
        [](FloatVector x) HWY_ATTR { return hn::CopySign(hn::Round(x), x); });
}

HWY_FLATTEN void ReciprocalRun(const float* input, const FloatBlock& block) {
  Apply(input, block,
        [](FloatVector x) HWY_ATTR { return hn::Div(Splat(1), x); });
}

HWY_FLATTEN void SqrtRun(const float* input, const FloatBlock& block) {
  Apply(input, block, [](FloatVector x) HWY_ATTR { return hn::Sqrt(x); });
}

HWY_FLATTEN void SoftsignRun(const float* input, const FloatBlock& block) {
  Apply(input, block, [](FloatVector x) HWY_ATTR {
    return hn::Div(x, hn::Add(Splat(1), hn::Abs(x)));
  });
}

HWY_FLATTEN void ExpRun(const float* input, const FloatBlock& block) {
  Apply(input, block,
        [](FloatVector x) HWY_ATTR { return Exp(FloatTag(), x); });
}

HWY_FLATTEN void LogRun(const float* input, const FloatBlock& block) {
  Apply(input, block,
        [](FloatVector x) HWY_ATTR { return Log(FloatTag(), x); });
}

HWY_FLATTEN void SinRun(const float* input, const FloatBlock& block) {
  Apply(input, block,
        [](FloatVector x) HWY_ATTR { return Sin(FloatTag(), x); });
}

HWY_FLATTEN void CosRun(const float* input, const FloatBlock& block) {
  Apply(input, block,
        [](FloatVector x) HWY_ATTR { return Cos(FloatTag(), x); });
}

HWY_FLATTEN void AsinRun(const float* input, const FloatBlock& block) {
  Apply(input, block,
        [](FloatVector x) HWY_ATTR { return Asin(FloatTag(), x); });
}

HWY_FLATTEN void AcosRun(const float* input, const FloatBlock& block) {
  Apply(input, block,
        [](FloatVector x) HWY_ATTR { return Acos(FloatTag(), x); });
}

HWY_FLATTEN void AtanRun(const float* input, const FloatBlock& block) {
  Apply(input, block,
        [](FloatVector x) HWY_ATTR { return Atan(FloatTag(), x); });
}

HWY_FLATTEN void ErfRun(const float* input, const FloatBlock& block) {
  Apply(input, block,
        [](FloatVector x) HWY_ATTR { return Erf(FloatTag(), x); });
}

HWY_FLATTEN void TanhRun(const float* input, const FloatBlock& block) {
  Apply(input, block,
        [](FloatVector x) HWY_ATTR { return Tanh(FloatTag(), x); });
}

HWY_FLATTEN void SigmoidRun(const float* input, const FloatBlock& block) {
  Apply(input, block,
        [](FloatVector x) HWY_ATTR { return Sigmoid(FloatTag(), x); });
}

HWY_FLATTEN void GeluRun(const float* input, const FloatBlock& block) {
  Apply(input, block,
        [](FloatVector x) HWY_ATTR { return Gelu(FloatTag(), x); });
}

HWY_FLATTEN void GeluTanhRun(const float* input, const FloatBlock& block) {
  Apply(input, block,
        [](FloatVector x) HWY_ATTR { return GeluTanh(FloatTag(), x); });
}

// This and the next have the sign of x, which keeps that of a zero.
HWY_FLATTEN void Expm1Run(const float* input, const FloatBlock& block) {
  Apply(input, block, [](FloatVector x) HWY_ATTR {
    return hn::CopySign(Expm1(FloatTag(), x), x);
  });
}

// Within 3 ulp. What the sum loses is added back, times the slope of the
// logarithm.
HWY_FLATTEN void Log1pRun(const float* input, const FloatBlock& block) {
  Apply(input, block, [](FloatVector x) HWY_ATTR {
    const FloatVector sum = hn::Add(x, Splat(1));
    const FloatVector lost = hn::Sub(x, hn::Sub(sum, Splat(1)));
    const FloatVector log = Log(FloatTag(), sum);
    const FloatVector correction =
        hn::IfThenElseZero(hn::IsFinite(log), hn::Div(lost, sum));
    return hn::CopySign(hn::Add(log, correction), x);
  });
}

HWY_FLATTEN void SoftplusRun(const float* input, const FloatBlock& block) {
  Apply(input, block,
        [](FloatVector x) HWY_ATTR { return Softplus(FloatTag(), x); });
}

HWY_FLATTEN void MishRun(const float* input, const FloatBlock& block) {
  Apply(input, block,
        [](FloatVector x) HWY_ATTR { return Mish(FloatTag(), x); });
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {
namespace {

// Out of line, so that a build for one target does not copy the kernel twice.
template <typename Kernel, typename... Parameters>
[[gnu::noinline]] void Spread(Kernel kernel, int64_t grain,
                              const FloatArray& array,
                              Parameters... parameters) {
  if (array.pool == nullptr)
    return kernel(array.input, array.output, parameters...);
  array.pool->ForEachRange(
      array.output.columns, grain, [&](int64_t begin, int64_t end) {
        kernel(array.input + begin,
               {array.output.values + begin, 1, end - begin}, parameters...);
      });
}

}  // namespace

void Clamp(const FloatArray& array, float low, float high) {
  Spread(TENON_DISPATCH(ClampRun), kCheapGrain, array, low, high);
}

void LeakyRelu(const FloatArray& array, float slope) {
  Spread(TENON_DISPATCH(LeakyReluRun), kCheapGrain, array, slope);
}

void Relu(const FloatArray& array) {
  Clamp(array, 0, std::numeric_limits<float>::infinity());
}

void HardSigmoid(const FloatArray& array, float slope, float offset) {
  Spread(TENON_DISPATCH(HardSigmoidRun), kCheapGrain, array, slope, offset);
}

void Swish(const FloatArray& array, float rate) {
  Spread(TENON_DISPATCH(SwishRun), kCostlyGrain, array, rate);
}

void Elu(const FloatArray& array, EluCurve curve) {
  Spread(TENON_DISPATCH(EluRun), kCostlyGrain, array, curve);
}

void HardSwish(const FloatArray& array) {
  Spread(TENON_DISPATCH(HardSwishRun), kCheapGrain, array);
}

void Abs(const FloatArray& array) {
  Spread(TENON_DISPATCH(AbsRun), kCheapGrain, array);
}

void Negate(const FloatArray& array) {
  Spread(TENON_DISPATCH(NegateRun), kCheapGrain, array);
}

void Ceil(const FloatArray& array) {
  Spread(TENON_DISPATCH(CeilRun), kCheapGrain, array);
}

void Floor(const FloatArray& array) {
  Spread(TENON_DISPATCH(FloorRun), kCheapGrain, array);
}

void Round(const FloatArray& array) {
  Spread(TENON_DISPATCH(RoundRun), kCheapGrain, array);
}

void Reciprocal(const FloatArray& array) {
  Spread(TENON_DISPATCH(ReciprocalRun), kCostlyGrain, array);
}

void Sqrt(const FloatArray& array) {
  Spread(TENON_DISPATCH(SqrtRun), kCostlyGrain, array);
}

void Softsign(const FloatArray& array) {
  Spread(TENON_DISPATCH(SoftsignRun), kCostlyGrain, array);
}

void Exp(const FloatArray& array) {
  Spread(TENON_DISPATCH(ExpRun), kCostlyGrain, array);
}

void Log(const FloatArray& array) {
  Spread(TENON_DISPATCH(LogRun), kCostlyGrain, array);
}

void Sin(const FloatArray& array) {
  Spread(TENON_DISPATCH(SinRun), kCostlyGrain, array);
}

void Cos(const FloatArray& array) {
  Spread(TENON_DISPATCH(CosRun), kCostlyGrain, array);
}

void Asin(const FloatArray& array) {
  Spread(TENON_DISPATCH(AsinRun), kCostlyGrain, array);
}

void Acos(const FloatArray& array) {
  Spread(TENON_DISPATCH(AcosRun), kCostlyGrain, array);
}

void Atan(const FloatArray& array) {
  Spread(TENON_DISPATCH(AtanRun), kCostlyGrain, array);
}

void Erf(const FloatArray& array) {
  Spread(TENON_DISPATCH(ErfRun), kCostlyGrain, array);
}

void Tanh(const FloatArray& array) {
  Spread(TENON_DISPATCH(TanhRun), kCostlyGrain, array);
}

void Sigmoid(const FloatArray& array) {
  Spread(TENON_DISPATCH(SigmoidRun), kCostlyGrain, array);
}

void Gelu(const FloatArray& array) {
  Spread(TENON_DISPATCH(GeluRun), kCostlyGrain, array);
}

void GeluTanh(const FloatArray& array) {
  Spread(TENON_DISPATCH(GeluTanhRun), kCostlyGrain, array);
}

void Expm1(const FloatArray& array) {
  Spread(TENON_DISPATCH(Expm1Run), kCostlyGrain, array);
}

void Log1p(const FloatArray& array) {
  Spread(TENON_DISPATCH(Log1pRun), kCostlyGrain, array);
}

void Softplus(const FloatArray& array) {
  Spread(TENON_DISPATCH(SoftplusRun), kCostlyGrain, array);
}

void Mish(const FloatArray& array) {
  Spread(TENON_DISPATCH(MishRun), kCostlyGrain, array);
}

}  // namespace tenon::cpu
#endif  // HWY_ONCE
