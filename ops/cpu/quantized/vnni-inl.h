// VNNI's dot product of bytes. Highway has the instruction only in a target
// that asks much else of the CPU.

#if defined(TENON_OPS_CPU_QUANTIZED_VNNI_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TENON_OPS_CPU_QUANTIZED_VNNI_INL_H_
#undef TENON_OPS_CPU_QUANTIZED_VNNI_INL_H_
#else
#define TENON_OPS_CPU_QUANTIZED_VNNI_INL_H_
#endif

#include "hwy/highway.h"
#include "ops/cpu/features.h"

#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

inline constexpr CpuFeatures kVnniNeeds =
    HWY_TARGET == HWY_AVX3
        ? CpuFeatures::Of({CpuFeature::kAvx512, CpuFeature::kAvx512Vnni})
        : CpuFeatures::Of({CpuFeature::kAvx2, CpuFeature::kAvxVnni});

// Adds to each 32-bit lane of `sum` the products of its four bytes.
template <class V>
HWY_INLINE void AddQuadProducts(V unsigned_bytes, V signed_bytes, V& sum) {
#if HWY_TARGET == HWY_AVX3
  asm("vpdpbusd %2, %1, %0"
      : "+v"(sum.raw)
      : "v"(unsigned_bytes.raw), "v"(signed_bytes.raw));
#else
  asm("%{vex%} vpdpbusd %2, %1, %0"
      : "+x"(sum.raw)
      : "x"(unsigned_bytes.raw), "x"(signed_bytes.raw));
#endif
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif  // TENON_OPS_CPU_QUANTIZED_VNNI_INL_H_
