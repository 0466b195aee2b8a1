// Turns codes of a few bits into the pairs of 16-bit floats that tensor cores
// take. A conversion instruction for each would be slower than memory.

#ifndef TENON_OPS_CUDA_CODE_PAIRS_H_
#define TENON_OPS_CUDA_CODE_PAIRS_H_

#include <cuda_runtime.h>

#include <concepts>
#include <cstdint>

#include "ops/cuda/number.h"
#include "ops/cuda/tensor_core.h"

namespace tenon::cuda {

// a * b + c in each half, rounded once.
template <Half T>
__device__ __forceinline__ uint32_t MultiplyAddPairs(uint32_t a, uint32_t b,
                                                     uint32_t c) {
#ifdef __CUDA_ARCH__
  uint32_t sum;
  if constexpr (std::same_as<T, Float16>) {
    asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(sum) : "r"(a), "r"(b), "r"(c));
  } else {
    asm("fma.rn.bf16x2 %0, %1, %2, %3;" : "=r"(sum) : "r"(a), "r"(b), "r"(c));
  }
  return sum;
#else
  const auto half = [&](int i) {
    return WidenFromPair<T>(a, i) * WidenFromPair<T>(b, i) +
           WidenFromPair<T>(c, i);
  };
  return NarrowPair<T>(half(0), half(1));
#endif
}

// nvcc makes two instructions of this when it sees two constants.
__device__ __forceinline__ uint32_t MaskAndSet(uint32_t bits, uint32_t mask,
                                               uint32_t set) {
#ifdef __CUDA_ARCH__
  asm("lop3.b32 %0, %0, %1, %2, 0xEA;" : "+r"(bits) : "r"(mask), "r"(set));
  return bits;
#else
  return (bits & mask) | set;
#endif
}

// Neighbouring codes, the first in the lowest bits, which one load brings.
template <int kBits, int kCount>
struct CodeRun {
  static constexpr int kInWord = 32 / kBits;
  static constexpr uint32_t kMask = (1U << kBits) - 1;
  using Words = Pack<uint32_t, kCount / kInWord>;

  __device__ static CodeRun At(const uint8_t* bytes) {
    return {Words::At(reinterpret_cast<const uint32_t*>(bytes))};
  }

  // The code becomes the mantissa of a float whose last bit is worth 1.
  __device__ __forceinline__ float Code(int i) const {
    const uint32_t code = words.items[i / kInWord] >> i % kInWord * kBits;
    return __uint_as_float(MaskAndSet(code, kMask, 0x4B000000)) - 0x1p23F;
  }

  // Codes `i` and `i + 1`, for an even `i`, less a zero point that is itself a
  // code. The difference is exact.
  template <Half T>
  __device__ __forceinline__ uint32_t Pair(int i, float zero) const {
    constexpr bool kIsFloat16 = std::same_as<T, Float16>;
    if constexpr (kBits == 8 && !kIsFloat16) {
      return NarrowPair<T>(Code(i) - zero, Code(i + 1) - zero);
    } else {
      // As in Code, with the power of two that suits a shorter mantissa.
      constexpr float kPower = kIsFloat16 ? 1024 : 128;
      constexpr uint32_t kPowers = kIsFloat16 ? 0x64006400 : 0x43004300,
                         kOnes = kIsFloat16 ? 0x3C003C00 : 0x3F803F80;
      return MultiplyAddPairs<T>(
          MaskAndSet(Halves(i), kMask * 0x10001, kPowers), kOnes,
          NarrowPair<T>(-kPower - zero, -kPower - zero));
    }
  }

  // Has code `i` in the lowest bits of its low half, and the next in those of
  // its high half.
  __device__ __forceinline__ uint32_t Halves(int i) const {
    const uint32_t word = words.items[i / kInWord];
    const int low = i % kInWord * kBits, high = low + kBits;
#ifdef __CUDA_ARCH__
    return __byte_perm(word >> low % 8, word >> high % 8,
                       low / 8 | (4 + high / 8) << 8);
#else
    return (word >> low & 0xFFFF) | word >> high << 16;
#endif
  }

  Words words;
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_CODE_PAIRS_H_
