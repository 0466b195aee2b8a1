// The instructions of sm_80 that multiply int8, four to a register. Their sums
// wrap. A lane's `group` and `member` are as in tensor_core.h.

#ifndef TENON_OPS_CUDA_BYTE_TILES_H_
#define TENON_OPS_CUDA_BYTE_TILES_H_

#include <cuda_runtime.h>

#include <cstdint>

#include "ops/cuda/block.h"

namespace tenon::cuda {

// sum + the products of the bytes of a and b.
__device__ __forceinline__ uint32_t DotBytes(uint32_t a, uint32_t b,
                                             uint32_t sum) {
#ifdef __CUDACC__
  asm("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
#else
  for (int shift = 0; shift < 32; shift += 8)
    sum += static_cast<int8_t>(a >> shift) * static_cast<int8_t>(b >> shift);
#endif
  return sum;
}

// c (16 by 8) += a (16 by 32) * b (32 by 8).
//
//   a[i]: row group + 8 * (i % 2), four terms at 4 * member + 16 * (i / 2)
//   b[i]: column group, four terms at 4 * member + 16 * i
//   c[i]: row group + 8 * (i / 2), column 2 * member + i % 2
__device__ __forceinline__ void MultiplyByteTiles(uint32_t (&c)[4],
                                                  const uint32_t (&a)[4],
                                                  uint32_t b0, uint32_t b1) {
#ifdef __CUDACC__
  asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0, %1, %2, %3},"
      " {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+r"(c[0]), "+r"(c[1]), "+r"(c[2]), "+r"(c[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
#else
  struct Operands {
    uint32_t a[4];
    uint32_t b[2];
  };
  const Operands* const lanes =
      emulator::FromAllLanes(Operands{{a[0], a[1], a[2], a[3]}, {b0, b1}});
  const int group = threadIdx.x % kWarp / 4, member = threadIdx.x % 4;
  for (int i = 0; i < 4; ++i) {
    const int column = 2 * member + i % 2;
    for (int four = 0; four < 8; ++four)
      c[i] = DotBytes(lanes[4 * group + four % 4].a[i / 2 + four / 4 * 2],
                      lanes[4 * column + four % 4].b[four / 4], c[i]);
  }
#endif
}

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_BYTE_TILES_H_
