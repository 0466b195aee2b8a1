// What a kernel may use of CUDA, for the host.

#ifndef TENON_OPS_CUDA_EMULATOR_INCLUDE_DEVICE_FUNCTIONS_H_
#define TENON_OPS_CUDA_EMULATOR_INCLUDE_DEVICE_FUNCTIONS_H_

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "ops/cuda/emulator/block.h"

// The names are NVIDIA's.
// NOLINTBEGIN(readability-identifier-naming)

#define __host__
#define __device__
#define __global__
#define __grid_constant__
#define __noinline__
#define __forceinline__ inline
#define __launch_bounds__(...)
// Blocks run one after another. The section lets the emulator poison it all.
#define __shared__ static __attribute__((section("tenon_shared")))

struct ThreadIndex {
  const unsigned& x;
};

inline const ThreadIndex threadIdx = {tenon::emulator::running.thread};
inline const ThreadIndex blockIdx = {tenon::emulator::running.block};
inline const ThreadIndex blockDim = {tenon::emulator::running.threads};
inline const ThreadIndex gridDim = {tenon::emulator::running.blocks};

inline void __syncthreads() { tenon::emulator::WaitForBlock(); }

inline void __syncwarp(unsigned mask = ~0U) {
  tenon::emulator::FromAllLanes(0, mask);
}

inline void __threadfence() {}

template <typename T>
T __shfl_sync(unsigned mask, T value, int lane) {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8);
  return tenon::emulator::FromAllLanes(value, mask)[lane & 31];
}

template <typename T>
T __shfl_xor_sync(unsigned mask, T value, int bits) {
  return __shfl_sync(mask, value, threadIdx.x % 32 ^ bits);
}

template <typename T>
T __shfl_up_sync(unsigned mask, T value, unsigned gap) {
  const unsigned lane = threadIdx.x % 32;
  return __shfl_sync(mask, value, lane < gap ? lane : lane - gap);
}

template <typename T>
T __shfl_down_sync(unsigned mask, T value, unsigned gap) {
  const unsigned lane = threadIdx.x % 32;
  return __shfl_sync(mask, value, lane + gap < 32 ? lane + gap : lane);
}

inline unsigned __ballot_sync(unsigned mask, int vote) {
  const int* const votes = tenon::emulator::FromAllLanes(vote, mask);
  unsigned bits = 0;
  for (unsigned lane = 0; lane < 32; ++lane)
    bits |= (votes[lane] != 0 ? 1U : 0U) << lane;
  return bits;
}

inline int __any_sync(unsigned mask, int vote) {
  return __ballot_sync(mask, vote) != 0 ? 1 : 0;
}

// A thread gives way only at a barrier or a shuffle.

template <typename T>
T atomicAdd(T* target, T value) {
  return std::exchange(*target, *target + value);
}

template <std::integral T>
T atomicMax(T* target, T value) {
  return std::exchange(*target, std::max(*target, value));
}

template <std::integral T>
T atomicMin(T* target, T value) {
  return std::exchange(*target, std::min(*target, value));
}

template <std::integral T>
T atomicOr(T* target, T value) {
  return std::exchange(*target, *target | value);
}

template <typename T>
T __ldcg(const T* source) {
  return *source;
}

inline float __uint_as_float(unsigned bits) {
  return std::bit_cast<float>(bits);
}
inline unsigned __float_as_uint(float number) {
  return std::bit_cast<unsigned>(number);
}

inline int __popc(unsigned bits) { return std::popcount(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline unsigned __umulhi(unsigned a, unsigned b) {
  return uint64_t{a} * b >> 32;
}
inline float rsqrtf(float x) { return 1 / std::sqrt(x); }

// NOLINTEND(readability-identifier-naming)

#endif  // TENON_OPS_CUDA_EMULATOR_INCLUDE_DEVICE_FUNCTIONS_H_
