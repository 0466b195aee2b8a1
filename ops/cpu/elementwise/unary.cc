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
HWY_INLINE void Apply(const float* input, float* output, int64_t count,
                      Function function) {
  ForEachVector(count, [=](auto at) HWY_ATTR {
    at.Store(function(at.Load(input)), output);
  });
}

HWY_FLATTEN void ClampRun(const float* input, float* output, int64_t count,
                          float low, float high) {
  Apply(input, output, count, [=](FloatVector x) HWY_ATTR {
    return ClampKeepingNan(x, Splat(low), Splat(high));
  });
}

HWY_FLATTEN void LeakyReluRun(const float* input, float* output, int64_t count,
                              float slope) {
  Apply(input, output, count, [=](FloatVector x) HWY_ATTR {
    return hn::IfThenElse(hn::Lt(x, Splat(0)), hn::Mul(x, Splat(slope)), x);
  });
}

HWY_FLATTEN void HardSigmoidRun(const float* input, float* output,
                                int64_t count, float slope, float offset) {
  Apply(input, output, count, [=](FloatVector x) HWY_ATTR {
    return ClampKeepingNan(hn::MulAdd(x, Splat(slope), Splat(offset)), Splat(0),
                           Splat(1));
  });
}

HWY_FLATTEN void SwishRun(const float* input, float* output, int64_t count,
                          float rate) {
  Apply(input, output, count, [=](FloatVector x) HWY_ATTR {
    return hn::Mul(x, Sigmoid(FloatTag(), hn::Mul(x, Splat(rate))));
  });
}

HWY_FLATTEN void EluRun(const float* input, float* output, int64_t count,
                        EluCurve curve) {
  Apply(input, output, count, [=](FloatVector x) HWY_ATTR {
    const FloatVector fall = Expm1(FloatTag(), hn::Mul(x, Splat(curve.rate)));
    return hn::IfThenElse(hn::Lt(x, Splat(0)),
                          hn::Mul(fall, Splat(curve.depth)),
                          hn::Mul(x, Splat(curve.slope)));
  });
}

HWY_FLATTEN void HardSwishRun(const float* input, float* output,
                              int64_t count) {
  Apply(input, output, count,
        [](FloatVector x) HWY_ATTR { return HardSwish(FloatTag(), x); });
}

HWY_FLATTEN void AbsRun(const float* input, float* output, int64_t count) {
  Apply(input, output, count,
        [](FloatVector x) HWY_ATTR { return hn::Abs(x); });
}

HWY_FLATTEN void NegateRun(const float* input, float* output, int64_t count) {
  Apply(input, output, count,
        [](FloatVector x) HWY_ATTR { return hn::Neg(x); });
}

// Highway's rounding for SSE2 loses the sign of a zero.
HWY_FLATTEN void CeilRun(const float* input, float* output, int64_t count) {
  Apply(input, output, count,
        [](FloatVector x) HWY_ATTR { return hn::CopySign(hn::Ceil(x), x); });
}

HWY_FLATTEN void FloorRun(const float* input, float* output, int64_t count) {
  Apply(input, output, count,
        [](FloatVector x) HWY_ATTR { return hn::CopySign(hn::Floor(x), x); });
}

HWY_FLATTEN void RoundRun(const float* input, float* output, int64_t count) {
  Apply(input, output, count,
        [](FloatVector x) HWY_ATTR { return hn::CopySign(hn::Round(x), x); });
}

HWY_FLATTEN void ReciprocalRun(const float* input, float* output,
                               int64_t count) {
  Apply(input, output, count,
        [](FloatVector x) HWY_ATTR { return hn::Div(Splat(1), x); });
}

HWY_FLATTEN void SqrtRun(const float* input, float* output, int64_t count) {
  Apply(input, output, count,
        [](FloatVector x) HWY_ATTR { return hn::Sqrt(x); });
}

HWY_FLATTEN void SoftsignRun(const float* input, float* output, int64_t count) {
  Apply(input, output, count, [](FloatVector x) HWY_ATTR {
    return hn::Div(x, hn::Add(Splat(1), hn::Abs(x)));
  });
}

HWY_FLATTEN void ExpRun(const float* input, float* output, int64_t count) {
  Apply(input, output, count,
        [](FloatVector x) HWY_ATTR { return Exp(FloatTag(), x); });
}

HWY_FLATTEN void LogRun(const float* input, float* output, int64_t count) {
  Apply(input, output, count,
        [](FloatVector x) HWY_ATTR { return Log(FloatTag(), x); });
}

HWY_FLATTEN void SinRun(const float* input, float* output, int64_t count) {
  Apply(input, output, count,
        [](FloatVector x) HWY_ATTR { return Sin(FloatTag(), x); });
}

HWY_FLATTEN void CosRun(const float* input, float* output, int64_t count) {
  Apply(input, output, count,
        [](FloatVector x) HWY_ATTR { return Cos(FloatTag(), x); });
}

HWY_FLATTEN void AsinRun(const float* input, float* output, int64_t count) {
  Apply(input, output, count,
        [](FloatVector x) HWY_ATTR { return Asin(FloatTag(), x); });
}

HWY_FLATTEN void AcosRun(const float* input, float* output, int64_t count) {
  Apply(input, output, count,
        [](FloatVector x) HWY_ATTR { return Acos(FloatTag(), x); });
}

HWY_FLATTEN void AtanRun(const float* input, float* output, int64_t count) {
  Apply(input, output, count,
        [](FloatVector x) HWY_ATTR { return Atan(FloatTag(), x); });
}

HWY_FLATTEN void ErfRun(const float* input, float* output, int64_t count) {
  Apply(input, output, count,
        [](FloatVector x) HWY_ATTR { return Erf(FloatTag(), x); });
}

HWY_FLATTEN void TanhRun(const float* input, float* output, int64_t count) {
  Apply(input, output, count,
        [](FloatVector x) HWY_ATTR { return Tanh(FloatTag(), x); });
}

HWY_FLATTEN void SigmoidRun(const float* input, float* output, int64_t count) {
  Apply(input, output, count,
        [](FloatVector x) HWY_ATTR { return Sigmoid(FloatTag(), x); });
}

HWY_FLATTEN void GeluRun(const float* input, float* output, int64_t count) {
  Apply(input, output, count,
        [](FloatVector x) HWY_ATTR { return Gelu(FloatTag(), x); });
}

HWY_FLATTEN void GeluTanhRun(const float* input, float* output, int64_t count) {
  Apply(input, output, count,
        [](FloatVector x) HWY_ATTR { return GeluTanh(FloatTag(), x); });
}

// This and the next have the sign of x, which keeps that of a zero.
HWY_FLATTEN void Expm1Run(const float* input, float* output, int64_t count) {
  Apply(input, output, count, [](FloatVector x) HWY_ATTR {
    return hn::CopySign(Expm1(FloatTag(), x), x);
  });
}

// Within 3 ulp. What the sum loses is added back, times the slope of the
// logarithm.
HWY_FLATTEN void Log1pRun(const float* input, float* output, int64_t count) {
  Apply(input, output, count, [](FloatVector x) HWY_ATTR {
    const FloatVector sum = hn::Add(x, Splat(1));
    const FloatVector lost = hn::Sub(x, hn::Sub(sum, Splat(1)));
    const FloatVector log = Log(FloatTag(), sum);
    const FloatVector correction =
        hn::IfThenElseZero(hn::IsFinite(log), hn::Div(lost, sum));
    return hn::CopySign(hn::Add(log, correction), x);
  });
}

HWY_FLATTEN void SoftplusRun(const float* input, float* output, int64_t count) {
  Apply(input, output, count,
        [](FloatVector x) HWY_ATTR { return Softplus(FloatTag(), x); });
}

HWY_FLATTEN void MishRun(const float* input, float* output, int64_t count) {
  Apply(input, output, count,
        [](FloatVector x) HWY_ATTR { return Mish(FloatTag(), x); });
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {
namespace {

template <typename Kernel, typename... Parameters>
void Spread(Kernel kernel, int64_t grain, const float* input, float* output,
            int64_t count, ThreadPool& pool, Parameters... parameters) {
  pool.ForEachRange(count, grain, [&](int64_t begin, int64_t end) {
    kernel(input + begin, output + begin, end - begin, parameters...);
  });
}

}  // namespace

void Clamp(const float* input, float* output, int64_t count, float low,
           float high, ThreadPool& pool) {
  Spread(TENON_DISPATCH(ClampRun), kCheapGrain, input, output, count, pool, low,
         high);
}

void LeakyRelu(const float* input, float* output, int64_t count, float slope,
               ThreadPool& pool) {
  Spread(TENON_DISPATCH(LeakyReluRun), kCheapGrain, input, output, count, pool,
         slope);
}

void Relu(const float* input, float* output, int64_t count, ThreadPool& pool) {
  Clamp(input, output, count, 0, std::numeric_limits<float>::infinity(), pool);
}

void HardSigmoid(const float* input, float* output, int64_t count, float slope,
                 float offset, ThreadPool& pool) {
  Spread(TENON_DISPATCH(HardSigmoidRun), kCheapGrain, input, output, count,
         pool, slope, offset);
}

void Swish(const float* input, float* output, int64_t count, float rate,
           ThreadPool& pool) {
  Spread(TENON_DISPATCH(SwishRun), kCostlyGrain, input, output, count, pool,
         rate);
}

void Elu(const float* input, float* output, int64_t count, EluCurve curve,
         ThreadPool& pool) {
  Spread(TENON_DISPATCH(EluRun), kCostlyGrain, input, output, count, pool,
         curve);
}

void HardSwish(const float* input, float* output, int64_t count,
               ThreadPool& pool) {
  Spread(TENON_DISPATCH(HardSwishRun), kCheapGrain, input, output, count, pool);
}

void Abs(const float* input, float* output, int64_t count, ThreadPool& pool) {
  Spread(TENON_DISPATCH(AbsRun), kCheapGrain, input, output, count, pool);
}

void Negate(const float* input, float* output, int64_t count,
            ThreadPool& pool) {
  Spread(TENON_DISPATCH(NegateRun), kCheapGrain, input, output, count, pool);
}

void Ceil(const float* input, float* output, int64_t count, ThreadPool& pool) {
  Spread(TENON_DISPATCH(CeilRun), kCheapGrain, input, output, count, pool);
}

void Floor(const float* input, float* output, int64_t count, ThreadPool& pool) {
  Spread(TENON_DISPATCH(FloorRun), kCheapGrain, input, output, count, pool);
}

void Round(const float* input, float* output, int64_t count, ThreadPool& pool) {
  Spread(TENON_DISPATCH(RoundRun), kCheapGrain, input, output, count, pool);
}

void Reciprocal(const float* input, float* output, int64_t count,
                ThreadPool& pool) {
  Spread(TENON_DISPATCH(ReciprocalRun), kCostlyGrain, input, output, count,
         pool);
}

void Sqrt(const float* input, float* output, int64_t count, ThreadPool& pool) {
  Spread(TENON_DISPATCH(SqrtRun), kCostlyGrain, input, output, count, pool);
}

void Softsign(const float* input, float* output, int64_t count,
              ThreadPool& pool) {
  Spread(TENON_DISPATCH(SoftsignRun), kCostlyGrain, input, output, count, pool);
}

void Exp(const float* input, float* output, int64_t count, ThreadPool& pool) {
  Spread(TENON_DISPATCH(ExpRun), kCostlyGrain, input, output, count, pool);
}

void Log(const float* input, float* output, int64_t count, ThreadPool& pool) {
  Spread(TENON_DISPATCH(LogRun), kCostlyGrain, input, output, count, pool);
}

void Sin(const float* input, float* output, int64_t count, ThreadPool& pool) {
  Spread(TENON_DISPATCH(SinRun), kCostlyGrain, input, output, count, pool);
}

void Cos(const float* input, float* output, int64_t count, ThreadPool& pool) {
  Spread(TENON_DISPATCH(CosRun), kCostlyGrain, input, output, count, pool);
}

void Asin(const float* input, float* output, int64_t count, ThreadPool& pool) {
  Spread(TENON_DISPATCH(AsinRun), kCostlyGrain, input, output, count, pool);
}

void Acos(const float* input, float* output, int64_t count, ThreadPool& pool) {
  Spread(TENON_DISPATCH(AcosRun), kCostlyGrain, input, output, count, pool);
}

void Atan(const float* input, float* output, int64_t count, ThreadPool& pool) {
  Spread(TENON_DISPATCH(AtanRun), kCostlyGrain, input, output, count, pool);
}

void Erf(const float* input, float* output, int64_t count, ThreadPool& pool) {
  Spread(TENON_DISPATCH(ErfRun), kCostlyGrain, input, output, count, pool);
}

void Tanh(const float* input, float* output, int64_t count, ThreadPool& pool) {
  Spread(TENON_DISPATCH(TanhRun), kCostlyGrain, input, output, count, pool);
}

void Sigmoid(const float* input, float* output, int64_t count,
             ThreadPool& pool) {
  Spread(TENON_DISPATCH(SigmoidRun), kCostlyGrain, input, output, count, pool);
}

void Gelu(const float* input, float* output, int64_t count, ThreadPool& pool) {
  Spread(TENON_DISPATCH(GeluRun), kCostlyGrain, input, output, count, pool);
}

void GeluTanh(const float* input, float* output, int64_t count,
              ThreadPool& pool) {
  Spread(TENON_DISPATCH(GeluTanhRun), kCostlyGrain, input, output, count, pool);
}

void Expm1(const float* input, float* output, int64_t count, ThreadPool& pool) {
  Spread(TENON_DISPATCH(Expm1Run), kCostlyGrain, input, output, count, pool);
}

void Log1p(const float* input, float* output, int64_t count, ThreadPool& pool) {
  Spread(TENON_DISPATCH(Log1pRun), kCostlyGrain, input, output, count, pool);
}

void Softplus(const float* input, float* output, int64_t count,
              ThreadPool& pool) {
  Spread(TENON_DISPATCH(SoftplusRun), kCostlyGrain, input, output, count, pool);
}

void Mish(const float* input, float* output, int64_t count, ThreadPool& pool) {
  Spread(TENON_DISPATCH(MishRun), kCostlyGrain, input, output, count, pool);
}

}  // namespace tenon::cpu
#endif  // HWY_ONCE
