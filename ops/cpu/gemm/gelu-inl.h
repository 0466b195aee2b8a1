// The GELU of an epilogue, in float32.

#if defined(TENON_OPS_CPU_GEMM_GELU_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TENON_OPS_CPU_GEMM_GELU_INL_H_
#undef TENON_OPS_CPU_GEMM_GELU_INL_H_
#else
#define TENON_OPS_CPU_GEMM_GELU_INL_H_
#endif

#include <cstdint>

#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

// GELU needs more registers than a tile of sums leaves free, so it makes a pass
// of its own over values that are still in the first-level cache.
HWY_NOINLINE inline void GeluInPlace(float* values, int64_t count) {
  const hn::ScalableTag<float> d;
  const int64_t lanes = hn::Lanes(d);
  for (; count >= lanes; count -= lanes, values += lanes) {
    hn::StoreU(Gelu(d, hn::LoadU(d, values)), d, values);
  }
  if (count > 0) {
    hn::StoreN(Gelu(d, hn::LoadN(d, values, count)), d, values, count);
  }
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TENON_OPS_CPU_GEMM_GELU_INL_H_
