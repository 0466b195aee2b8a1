// The warp-wide matrix instructions of sm_80, and the copies that feed them.
// In the layouts below, a lane's `group` is lane / 4 and its `member` lane % 4.

#ifndef TENON_OPS_CUDA_TENSOR_CORE_H_
#define TENON_OPS_CUDA_TENSOR_CORE_H_

#include <cuda_runtime.h>

#include <cstdint>
#include <cstring>

#include "ops/cuda/block.h"
#include "ops/cuda/number.h"

namespace tenon::cuda {

// Two neighbouring elements of a row in a register, the first in its low half.
template <Half T>
__device__ __forceinline__ uint32_t NarrowPair(float first, float second) {
#ifdef __CUDA_ARCH__
  uint32_t pair;
  if constexpr (std::same_as<T, Float16>) {
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
  } else {
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
  }
  return pair;
#else
  return Narrow<T>(first).bits | uint32_t{Narrow<T>(second).bits} << 16;
#endif
}

template <Half T>
__device__ __forceinline__ float WidenFromPair(uint32_t pair, int which) {
  T element;
  element.bits = static_cast<uint16_t>(pair >> 16 * which);
  return Widen(element);
}

// c (16 by 8) += a (16 by 16) * b (16 by 8). A register of a or b has a pair.
//
//   a[i]  row group + 8 * (i % 2), terms from 2 * member + 8 * (i / 2)
//   b[i]  column group, terms from 2 * member + 8 * i
//   c[i]  row group + 8 * (i / 2), column 2 * member + i % 2
template <Half T>
__device__ __forceinline__ void MultiplyTiles(float (&c)[4],
                                              const uint32_t (&a)[4],
                                              uint32_t b0, uint32_t b1) {
#ifdef __CUDACC__
#define TENON_MMA(type)                                                      \
  asm("mma.sync.aligned.m16n8k16.row.col.f32." type "." type                 \
      ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
      : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])                       \
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1))
  if constexpr (std::same_as<T, Float16>) {
    TENON_MMA("f16");
  } else {
    TENON_MMA("bf16");
  }
#undef TENON_MMA
#else
  struct Operands {
    float a[4][2];
    float b[2][2];
  } own;
  for (int half = 0; half < 2; ++half) {
    for (int i = 0; i < 4; ++i) own.a[i][half] = WidenFromPair<T>(a[i], half);
    own.b[0][half] = WidenFromPair<T>(b0, half);
    own.b[1][half] = WidenFromPair<T>(b1, half);
  }
  const Operands* const lanes = emulator::FromAllLanes(own);
  const int group = threadIdx.x % kWarp / 4, member = threadIdx.x % 4;
  for (int i = 0; i < 4; ++i) {
    const int column = 2 * member + i % 2;
    for (int k = 0; k < 16; ++k)
      c[i] += lanes[4 * group + k % 8 / 2].a[i / 2 + k / 8 * 2][k % 2] *
              lanes[4 * column + k % 8 / 2].b[k / 8][k % 2];
  }
#endif
}

// Loads four 8 by 8 matrices of 16-bit elements from shared memory. Lane l
// points at the 16 aligned bytes of row l % 8 of matrix l / 8. pairs[i] gets,
// of matrix i or of its transpose, the pair at row group and column 2 * member.
template <bool kTransposed>
__device__ __forceinline__ void LoadTiles(uint32_t (&pairs)[4],
                                          const void* row) {
#ifdef __CUDACC__
  const auto address = static_cast<uint32_t>(__cvta_generic_to_shared(row));
#define TENON_LDMATRIX(option)                                   \
  asm volatile("ldmatrix.sync.aligned.m8n8.x4" option            \
               ".shared.b16 {%0, %1, %2, %3}, [%4];"             \
               : "=r"(pairs[0]), "=r"(pairs[1]), "=r"(pairs[2]), \
                 "=r"(pairs[3])                                  \
               : "r"(address)                                    \
               : "memory")
  if constexpr (kTransposed) {
    TENON_LDMATRIX(".trans");
  } else {
    TENON_LDMATRIX("");
  }
#undef TENON_LDMATRIX
#else
  const auto* const rows = emulator::FromAllLanes(
      Pack<uint16_t, 8>::At(static_cast<const uint16_t*>(row)));
  const int group = threadIdx.x % kWarp / 4, member = threadIdx.x % 4;
  for (int i = 0; i < 4; ++i) {
    const auto element = [&](int column) -> uint32_t {
      return kTransposed ? rows[8 * i + column].items[group]
                         : rows[8 * i + group].items[column];
    };
    pairs[i] = element(2 * member) | element(2 * member + 1) << 16;
  }
#endif
}

// Starts to copy 16 aligned bytes from global to shared memory, or to write
// zeros there without reading.
__device__ __forceinline__ void CopyAsync(void* target, const void* source,
                                          bool reads = true) {
#ifdef __CUDA_ARCH__
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
               :
               : "r"(static_cast<uint32_t>(__cvta_generic_to_shared(target))),
                 "l"(source), "r"(reads ? 16 : 0)
               : "memory");
#elif !defined(__CUDACC__)
  using Bytes = Pack<uint32_t, 4>;
  const Bytes bytes =
      reads ? Bytes::At(static_cast<const uint32_t*>(source)) : Bytes{};
  Bytes{{~0U, ~0U, ~0U, ~0U}}.Store(static_cast<uint32_t*>(target));
  emulator::StartCopy(target, &bytes);
#endif
}

// Closes a group of this thread's copies.
__device__ __forceinline__ void CommitCopies() {
#ifdef __CUDA_ARCH__
  asm volatile("cp.async.commit_group;" ::: "memory");
#elif !defined(__CUDACC__)
  emulator::CommitCopies();
#endif
}

// Waits for all but this thread's last `kPending` groups. Other threads see the
// bytes only after a barrier.
template <int kPending>
__device__ __forceinline__ void WaitForCopies() {
#ifdef __CUDA_ARCH__
  asm volatile("cp.async.wait_group %0;" : : "n"(kPending) : "memory");
#elif !defined(__CUDACC__)
  emulator::FinishCopies(kPending);
#endif
}

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_TENSOR_CORE_H_
