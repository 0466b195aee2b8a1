// 128 bits of floats, as one load brings them. A kernel that wants several
// loads in flight holds them in this form: the compiler would give the 16-bit
// items of a Pack a register each, and so wait for one load before it starts
// the next.

#ifndef TENON_OPS_CUDA_PACK_BITS_H_
#define TENON_OPS_CUDA_PACK_BITS_H_

#include <cuda_runtime.h>

#include <bit>
#include <concepts>
#include <cstdint>

#include "ops/cuda/number.h"

namespace tenon::cuda {

// The types that are computed in float32, and that models hold in bulk.
template <typename T>
concept BulkFloat = std::same_as<Wide<T>, float>;

template <BulkFloat T>
struct PackBits {
  static constexpr int kWidth = kPackWidth<T>;
  using Items = Pack<T, kWidth>;
  using Numbers = Pack<float, kWidth>;

  __device__ static PackBits At(const T* first) {
    CheckAlignment(first);
    return std::bit_cast<PackBits>(Items::At(first));
  }

  __device__ static PackBits Rounding(const Numbers& numbers) {
    Items pack;
    for (int j = 0; j < kWidth; ++j)
      pack.items[j] = Narrow<T>(numbers.items[j]);
    return std::bit_cast<PackBits>(pack);
  }

  __device__ Numbers Widened() const {
    const auto pack = std::bit_cast<Items>(*this);
    Numbers numbers;
    for (int j = 0; j < kWidth; ++j) numbers.items[j] = Widen(pack.items[j]);
    return numbers;
  }

  // To global memory. Behind a branch, nvcc may split even a uint4's store.
  __device__ void Store(T* first) const {
#ifdef __CUDA_ARCH__
    asm volatile("st.global.v4.b32 [%0], {%1, %2, %3, %4};" ::"l"(
                     __cvta_generic_to_global(first)),
                 "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3])
                 : "memory");
#else
    CheckAlignment(first);
    std::bit_cast<Items>(*this).Store(first);
#endif
  }

  // The emulator's sanitizer passes over the copy of a whole struct.
  __device__ static void CheckAlignment(const T* first) {
#ifndef __CUDACC__
    if (!Items::Aligns(first)) __builtin_trap();
#endif
  }

  uint32_t words[4] = {};
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_PACK_BITS_H_
