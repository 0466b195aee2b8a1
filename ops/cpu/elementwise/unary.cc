#include "ops/cpu/elementwise/unary.h"

#include <limits>

#include "ops/cpu/dispatch.h"
#include "ops/cpu/elementwise/loop_nest.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/elementwise/unary.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"
#include "ops/cpu/elementwise/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

void ClampRun(const float* input, float* output, int64_t count, float low,
              float high) {
  ForEachVector(count, [=](auto at) HWY_ATTR {
    at.Store(ClampKeepingNan(at.Load(input), Splat(low), Splat(high)), output);
  });
}

void LeakyReluRun(const float* input, float* output, int64_t count,
                  float slope) {
  ForEachVector(count, [=](auto at) HWY_ATTR {
    const FloatVector x = at.Load(input);
    at.Store(hn::IfThenElse(hn::Lt(x, Splat(0)), hn::Mul(x, Splat(slope)), x),
             output);
  });
}

void SqrtRun(const float* input, float* output, int64_t count) {
  ForEachVector(count, [=](auto at) HWY_ATTR {
    at.Store(hn::Sqrt(at.Load(input)), output);
  });
}

HWY_FLATTEN void ExpRun(const float* input, float* output, int64_t count) {
  ForEachVector(count, [=](auto at) HWY_ATTR {
    at.Store(Exp(FloatTag(), at.Load(input)), output);
  });
}

HWY_FLATTEN void ErfRun(const float* input, float* output, int64_t count) {
  ForEachVector(count, [=](auto at) HWY_ATTR {
    at.Store(Erf(FloatTag(), at.Load(input)), output);
  });
}

HWY_FLATTEN void TanhRun(const float* input, float* output, int64_t count) {
  ForEachVector(count, [=](auto at) HWY_ATTR {
    at.Store(Tanh(FloatTag(), at.Load(input)), output);
  });
}

HWY_FLATTEN void SigmoidRun(const float* input, float* output, int64_t count) {
  ForEachVector(count, [=](auto at) HWY_ATTR {
    at.Store(Sigmoid(FloatTag(), at.Load(input)), output);
  });
}

HWY_FLATTEN void GeluRun(const float* input, float* output, int64_t count) {
  ForEachVector(count, [=](auto at) HWY_ATTR {
    at.Store(Gelu(FloatTag(), at.Load(input)), output);
  });
}

HWY_FLATTEN void GeluTanhRun(const float* input, float* output, int64_t count) {
  ForEachVector(count, [=](auto at) HWY_ATTR {
    at.Store(GeluTanh(FloatTag(), at.Load(input)), output);
  });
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

void Sqrt(const float* input, float* output, int64_t count, ThreadPool& pool) {
  Spread(TENON_DISPATCH(SqrtRun), kCostlyGrain, input, output, count, pool);
}

void Exp(const float* input, float* output, int64_t count, ThreadPool& pool) {
  Spread(TENON_DISPATCH(ExpRun), kCostlyGrain, input, output, count, pool);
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

}  // namespace tenon::cpu
#endif  // HWY_ONCE
