#include "ops/cpu/normalize/rescale.h"

#include "ops/cpu/dispatch.h"
#include "ops/cpu/elementwise/loop_nest.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/normalize/rescale.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

// The run's inputs are the centers, the factors and the shifts, which vary
// together.
HWY_FLATTEN void RescaleRun(const Broadcast::Run& run, const float* input,
                            float* output) {
  const float* centers = run.input<float>(0);
  const float* factors = run.input<float>(1);
  const float* shifts = run.input<float>(2);
  const auto rescale = [=](auto at, FloatVector center, FloatVector factor,
                           FloatVector shift) HWY_ATTR {
    at.Store(hn::MulAdd(hn::Sub(at.Load(input), center), factor, shift),
             output);
  };
  if (run.varies[0]) {
    ForEachVector(run.count, [&](auto at) HWY_ATTR {
      rescale(at, at.Load(centers), at.Load(factors), at.Load(shifts));
    });
    return;
  }
  const FloatVector center = Splat(*centers);
  const FloatVector factor = Splat(*factors);
  const FloatVector shift = Splat(*shifts);
  ForEachVector(run.count,
                [&](auto at) HWY_ATTR { rescale(at, center, factor, shift); });
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {
namespace {

void RescalePlainRun(const Broadcast::Run& run, const double* input,
                     double* output) {
  for (int64_t i = 0; i < run.count; ++i) {
    const int64_t at = run.varies[0] ? i : 0;
    output[i] =
        (input[i] - run.input<double>(0)[at]) * run.input<double>(1)[at] +
        run.input<double>(2)[at];
  }
}

}  // namespace

Rescaling::Rescaling(const Shape& shape, const Shape& coefficients)
    : broadcast_(shape, {coefficients, coefficients, coefficients}),
      count_(Product(coefficients)) {}

template <typename T>
void Rescaling::RunWith(void (*kernel)(const Broadcast::Run&, const T*, T*),
                        Source source, const T* input, T* output,
                        std::byte* scratch, ThreadPool& pool) const {
  T* centers = reinterpret_cast<T*>(scratch);
  T* factors = centers + count_;
  T* shifts = factors + count_;
  pool.ForEachRange(count_, kCostlyGrain, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i)
      source(i).Round(centers[i], factors[i], shifts[i]);
  });
  broadcast_.ForEachRun({centers, factors, shifts}, kCheapGrain, pool,
                        [&](const Broadcast::Run& run) {
                          kernel(run, input + run.position,
                                 output + run.position);
                        });
}

void Rescaling::Run(Source source, const float* input, float* output,
                    std::byte* scratch, ThreadPool& pool) const {
  RunWith(TENON_DISPATCH(RescaleRun), source, input, output, scratch, pool);
}

void Rescaling::Run(Source source, const double* input, double* output,
                    std::byte* scratch, ThreadPool& pool) const {
  RunWith(RescalePlainRun, source, input, output, scratch, pool);
}

}  // namespace tenon::cpu
#endif  // HWY_ONCE
