#include "ops/cuda/row_sums.h"

#include <type_traits>

namespace tenon::cuda {
namespace {

template <int kWidth>
__device__ void Mirror(Pack<float, kWidth>& pack) {
  const Pack<float, kWidth> original = pack;
  for (int j = 0; j < kWidth; ++j)
    pack.items[j] = original.items[kWidth - 1 - j];
}

// Keeps the compiler from holding on to an earlier conversion of `x`, for which
// it has no registers.
__device__ float Opaque(float x) {
#ifdef __CUDA_ARCH__
  asm volatile("" : "+f"(x));
#endif
  return x;
}

// Returns `carry` plus the values of the earlier lanes, and adds those of all
// the team's lanes in this warp to `carry`.
template <typename Sum>
__device__ Sum ScanLanes(Sum value, Sum& carry, int lane, int lanes) {
#pragma unroll
  for (int gap = 1; gap < kWarp; gap *= 2) {
    if (gap >= lanes) break;
    const Sum earlier = __shfl_up_sync(kWholeWarp, value, gap);
    if (lane >= gap) value += earlier;
  }
  const Sum earlier = __shfl_up_sync(kWholeWarp, value, 1),
            before = lane > 0 ? carry + earlier : carry;
  carry += __shfl_sync(kWholeWarp, value, (threadIdx.x % kWarp) | (lanes - 1));
  return before;
}

template <int kPacks, typename T>
__global__ void __launch_bounds__(Rows::kMostThreads)
    RunningSumsKernel(const __grid_constant__ Rows rows, bool exclusive,
                      bool reverse, const T* x, T* y) {
  // A sum passes through a few dozen roundings at most, which in float32 a
  // 16-bit result does not show.
  using Sum = std::conditional_t<Half<T>, float, double>;
  const Row<T, kPacks> row(rows, reverse);
  typename Row<T, kPacks>::Numbers packs[kPacks];
  row.Load(row.In(x), 0, packs);
  // In half the registers, if the elements have 16 bits.
  PackBits<T> held[kPacks];
  Sum before[kPacks], of_warp = 0;
#pragma unroll
  for (int i = 0; i < kPacks; ++i) {
    if (reverse) Mirror(packs[i]);
    held[i] = PackBits<T>::Rounding(packs[i]);
    Sum sum = 0;
    for (const float item : packs[i].items) sum += item;
    before[i] = ScanLanes(sum, of_warp, row.lane(), rows.lanes);
  }
  Sum before_warp = 0;
  if (rows.warps > 1) {
    const Sum* const of_warps = row.template FromAllWarps<0>(of_warp);
    for (int warp = 0; warp < row.warp(); ++warp) before_warp += of_warps[warp];
  }
#pragma unroll
  for (int i = 0; i < kPacks; ++i) {
    packs[i] = held[i].Widened();
    Sum sum = before_warp + before[i];
    for (float& item : packs[i].items) {
      const Sum next = sum + Opaque(item);
      item = static_cast<float>(exclusive ? sum : next);
      sum = next;
    }
    if (reverse) Mirror(packs[i]);
    row.Store(packs[i], row.In(y), i);
  }
}

}  // namespace

template <BulkFloat T>
Status RunningSums(const Rows& rows, bool exclusive, bool reverse, const T* x,
                   T* y, Stream& stream) {
  NotePath("rows in registers");
  return Launch(stream,
                rows.packs == 1 ? RunningSumsKernel<1, T>
                                : RunningSumsKernel<Rows::kManyPacks, T>,
                rows.grid(), rows, exclusive, reverse, x, y);
}

template Status RunningSums(const Rows&, bool, bool, const Float16*, Float16*,
                            Stream&);
template Status RunningSums(const Rows&, bool, bool, const BFloat16*, BFloat16*,
                            Stream&);
template Status RunningSums(const Rows&, bool, bool, const float*, float*,
                            Stream&);

}  // namespace tenon::cuda
