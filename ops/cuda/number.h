// Elements as the numbers that kernels compute with. The 16-bit floats are
// stored as they are, and computed in float32.

#ifndef TENON_OPS_CUDA_NUMBER_H_
#define TENON_OPS_CUDA_NUMBER_H_

#include <cuda_runtime.h>

#include <concepts>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "ops/shared/host_device.h"
#include "ops/shared/narrow_float.h"
#include "runtime/element_type.h"

namespace tenon::cuda {

template <typename T>
concept Half = std::same_as<T, Float16> || std::same_as<T, BFloat16>;

template <typename T>
concept Floating = Half<T> || std::floating_point<T>;

template <typename T>
using Wide = std::conditional_t<Half<T>, float, T>;

// For long sums and products. A float32 total would stop growing at 2^24 times
// the size of its terms.
template <typename T>
using Total = std::conditional_t<Floating<T>, double, T>;

template <typename T>
__device__ T Widen(T x) {
  return x;
}

__device__ inline float Widen(BFloat16 x) {
  return __uint_as_float(uint32_t{x.bits} << 16);
}

// One instruction each, where cuda_fp16.h would add a second to the compilation
// of every file.
__device__ inline float Widen(Float16 x) {
#ifdef __CUDA_ARCH__
  float wide;
  asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(x.bits));
  return wide;
#else
  return static_cast<float>(
      FloatFormat::Of(ElementType::kFloat16).Decode(x.bits));
#endif
}

template <typename T, typename Number>
__device__ T Narrow(Number number) {
  if constexpr (Half<T>) {
    const auto wide = static_cast<float>(number);
    T narrow;
#ifdef __CUDA_ARCH__
    if constexpr (std::same_as<T, Float16>) {
      asm("cvt.rn.f16.f32 %0, %1;" : "=h"(narrow.bits) : "f"(wide));
    } else {
      asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(narrow.bits) : "f"(wide));
    }
#else
    narrow.bits =
        FloatFormat::Of(kElementTypeOf<T>).Encode(wide, /*saturate=*/false);
#endif
    return narrow;
  } else {
    return static_cast<T>(number);
  }
}

// Neighbouring elements, which move with one instruction.
template <typename T, int kWidth>
struct alignas(alignof(T) * kWidth) Pack {
  __device__ static Pack At(const T* first) {
    Pack pack;
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(Pack) == sizeof(uint4)) {
      const uint4 bits = *reinterpret_cast<const uint4*>(first);
      memcpy(&pack, &bits, sizeof bits);
      return pack;
    }
#endif
    pack = *reinterpret_cast<const Pack*>(first);
    return pack;
  }
  // nvcc splits the store of a struct into those of its members.
  __device__ void Store(T* first) const {
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(Pack) == sizeof(uint4) ||
                  sizeof(Pack) == sizeof(uint2)) {
      std::conditional_t<sizeof(Pack) == sizeof(uint4), uint4, uint2> bits;
      memcpy(&bits, this, sizeof bits);
      *reinterpret_cast<decltype(bits)*>(first) = bits;
      return;
    }
#endif
    *reinterpret_cast<Pack*>(first) = *this;
  }
  TENON_HOST_DEVICE static bool Aligns(const T* first) {
    return reinterpret_cast<uintptr_t>(first) % alignof(Pack) == 0;
  }

  T items[kWidth];
};

// The elements in the widest load.
template <typename T>
inline constexpr int kPackWidth = 16 / sizeof(T);

// An element that is only moved.
template <size_t kSize>
struct alignas(kSize) Word {
  // Not bytes, which the compiler might move one by one.
  using Part =
      std::conditional_t<kSize == 1, uint8_t,
                         std::conditional_t<kSize == 2, uint16_t, uint32_t>>;
  Part parts[kSize / sizeof(Part)];
};

// Calls `function(Word<size>())`. The size is 1, 2, 4, 8 or 16.
template <typename Function>
auto WithWord(size_t size, Function function) {
  if (size == 1) return function(Word<1>());
  if (size == 2) return function(Word<2>());
  if (size == 4) return function(Word<4>());
  return size == 8 ? function(Word<8>()) : function(Word<16>());
}

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_NUMBER_H_
