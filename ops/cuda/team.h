// Threads that share a line of a tensor: one, a warp or a block. A line is read
// once for each pass, but after the first it comes from the cache.

#ifndef TENON_OPS_CUDA_TEAM_H_
#define TENON_OPS_CUDA_TEAM_H_

#include <cstdint>

#include "ops/cuda/launch.h"
#include "runtime/base/shape.h"

namespace tenon::cuda {

// Every thread gets the same result.
template <typename T, typename Combine>
__device__ T CombineInWarp(T value, Combine combine) {
  for (int gap = kWarp / 2; gap > 0; gap /= 2)
    value = combine(value, __shfl_xor_sync(kWholeWarp, value, gap));
  return value;
}

struct Teams {
  // A thread takes `width` elements at a time.
  Teams(AxisSplit split, int width)
      : split(split), lines(split.outer * split.inner) {
    constexpr int kMostPacksOfThread = 8, kShort = 8;
    const bool alone = split.extent <= kShort ||
                       (split.inner >= kWarp && lines >= split.extent);
    size = alone ? 1
           : split.extent <= int64_t{kMostPacksOfThread} * kWarp * width
               ? kWarp
               : kBlock;
  }

  int64_t blocks() const { return CeilDiv(lines, kBlock / size); }

  AxisSplit split;
  int64_t lines;
  int size;
};

class Team {
 public:
  __device__ explicit Team(const Teams& teams)
      : teams_(teams),
        line_(int64_t{blockIdx.x} * (kBlock / teams.size) +
              threadIdx.x / teams.size),
        member_(threadIdx.x % teams.size) {
    const int64_t inner = teams.split.inner;
    first_ = inner == 1
                 ? line_ * teams.split.extent
                 : line_ / inner * teams.split.extent * inner + line_ % inner;
  }

  __device__ bool has_line() const { return line_ < teams_.lines; }
  __device__ int64_t line() const { return line_; }
  __device__ bool leads() const { return member_ == 0; }

  // Calls `visit(offset, index)` for this thread's share of the line, `kWidth`
  // elements apart.
  template <int kWidth, typename Visit>
  __device__ void ForEach(Visit visit) const {
    for (int64_t i = int64_t{member_} * kWidth; i < teams_.split.extent;
         i += int64_t{teams_.size} * kWidth)
      visit(first_ + i * teams_.split.inner, i);
  }

  template <typename T, typename Function>
  __device__ T Combine(T value, Function combine) const {
    __shared__ T of_warps[kWarpsInBlock];
    if (teams_.size == 1) return value;
    value = CombineInWarp(value, combine);
    if (teams_.size == kWarp) return value;
    if (member_ % kWarp == 0) of_warps[member_ / kWarp] = value;
    __syncthreads();
    value = of_warps[0];
    for (int i = 1; i < kWarpsInBlock; ++i) value = combine(value, of_warps[i]);
    __syncthreads();
    return value;
  }

 private:
  const Teams& teams_;
  int64_t line_;
  int member_;
  int64_t first_;
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_TEAM_H_
