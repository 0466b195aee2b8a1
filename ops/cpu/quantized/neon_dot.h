// Arm's optional products of bytes. They are written in assembly, so that code
// for plain NEON can hold them behind a test of the CPU's features.

#ifndef TENON_OPS_CPU_QUANTIZED_NEON_DOT_H_
#define TENON_OPS_CPU_QUANTIZED_NEON_DOT_H_

#if defined(__aarch64__)

#include <arm_neon.h>

#include "ops/cpu/features.h"

namespace tenon::cpu {

inline constexpr CpuFeatures kDotProductNeeds =
    CpuFeatures::Of({CpuFeature::kDotProduct});
inline constexpr CpuFeatures kI8mmNeeds =
    CpuFeatures::Of({CpuFeature::kDotProduct, CpuFeature::kI8mm});

// Adds to each lane of `sum` the products of its four bytes. Like the others it
// is volatile, or the compiler might move it out of the test that guards it.
inline void AddDots(int32x4_t& sum, int8x16_t a, int8x16_t b) {
  asm volatile(".arch_extension dotprod\nsdot %0.4s, %1.16b, %2.16b"
               : "+w"(sum)
               : "w"(a), "w"(b));
}

template <int kLane>
void AddLaneDots(int32x4_t& sum, int8x16_t a, int8x16_t b) {
  asm volatile(".arch_extension dotprod\nsdot %0.4s, %1.16b, %2.4b[%3]"
               : "+w"(sum)
               : "w"(a), "w"(b), "n"(kLane));
}

// The same with one lane of `b` for all, in an unrolled loop.
[[gnu::always_inline]] inline void AddLaneDots(int32x4_t& sum, int8x16_t a,
                                               int8x16_t b, int lane) {
  if (lane == 0) AddLaneDots<0>(sum, a, b);
  if (lane == 1) AddLaneDots<1>(sum, a, b);
  if (lane == 2) AddLaneDots<2>(sum, a, b);
  if (lane == 3) AddLaneDots<3>(sum, a, b);
}

// Adds to lane 2 * i + j of `sum` the products of half `i` of `a` and half `j`
// of `b`.
inline void AddMatrixProduct(int32x4_t& sum, int8x16_t a, int8x16_t b) {
  asm volatile(".arch_extension i8mm\nsmmla %0.4s, %1.16b, %2.16b"
               : "+w"(sum)
               : "w"(a), "w"(b));
}
inline void AddMatrixProduct(int32x4_t& sum, uint8x16_t a, int8x16_t b) {
  asm volatile(".arch_extension i8mm\nusmmla %0.4s, %1.16b, %2.16b"
               : "+w"(sum)
               : "w"(a), "w"(b));
}

// The words of one half of `a`, each followed by that of `b`.
inline int8x16_t InterleaveWords(int8x16_t a, int8x16_t b, int half) {
  const int32x4_t x = vreinterpretq_s32_s8(a), y = vreinterpretq_s32_s8(b);
  return vreinterpretq_s8_s32(half == 0 ? vzip1q_s32(x, y) : vzip2q_s32(x, y));
}

// Has `sum` computed before anything more is loaded, which would spill sums.
inline void KeepInOrder(int32x4_t& sum) {
  asm volatile("" : "+w"(sum) : : "memory");
}

}  // namespace tenon::cpu

#endif

#endif  // TENON_OPS_CPU_QUANTIZED_NEON_DOT_H_
