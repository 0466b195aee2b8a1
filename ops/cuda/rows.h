// Rows that fit in the registers of a team of threads, so that a kernel reads
// and writes each element once, 128 bits at a time. A team is a part of a warp
// or several warps, whichever the row fills. Other lines are for team.h.

#ifndef TENON_OPS_CUDA_ROWS_H_
#define TENON_OPS_CUDA_ROWS_H_

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>

#include "ops/cuda/launch.h"
#include "ops/cuda/pack_bits.h"
#include "runtime/base/shape.h"

namespace tenon::cuda {

struct Rows {
  static constexpr int kMostThreads = 1024, kManyPacks = 4;

  // Nothing unless the lines are rows of a length that suits. Each of `arrays`
  // holds all the rows.
  template <BulkFloat T, typename... Arrays>
  static std::optional<Rows> Of(AxisSplit split, Stream& stream,
                                const Arrays*... arrays) {
    constexpr int kWidth = kPackWidth<T>;
    // A row that starts within a pack may touch one more.
    const int64_t span = CeilDiv(
        split.extent + (split.extent % kWidth == 0 ? 0 : kWidth - 1), kWidth);
    if (split.inner != 1 || split.extent < kWidth ||
        span > int64_t{kMostThreads} * kManyPacks ||
        !(Pack<T, kWidth>::Aligns(arrays) && ...))
      return std::nullopt;
    // Few rows are done soonest by many threads. Otherwise each thread needs
    // several loads in flight to keep the memory busy.
    const bool are_few =
        span <= kMostThreads &&
        split.outer * span <=
            int64_t{GpuStream::Of(stream).multiprocessors()} * 2 * kBlock;
    const int packs = are_few ? 1 : kManyPacks;
    const auto threads = static_cast<unsigned>(CeilDiv(span, packs));
    const int lanes = std::min<int>(std::bit_ceil(threads), kWarp),
              warps = CeilDiv(threads, kWarp);
    return Rows{
        .count = split.outer,
        .extent = static_cast<int>(split.extent),
        .packs = packs,
        .lanes = lanes,
        .warps = warps,
        .teams = std::max((are_few ? kWarp : kBlock) / (lanes * warps), 1)};
  }

  Grid grid() const { return {CeilDiv(count, teams), teams * warps * lanes}; }

  int64_t count;
  int extent;
  int packs;  // Of a thread: 1 or kManyPacks.
  int lanes;  // That a team has of each of its warps: a power of two.
  int warps;  // Of a team.
  int teams;  // Of a block.
};

// One thread's share of a row. A warp's packs are consecutive, and its lanes
// take turns. Threads beyond the last row hold nothing, but must still combine.
template <BulkFloat T, int kPacks>
class Row {
 public:
  static constexpr int kWidth = kPackWidth<T>;
  using Bits = PackBits<T>;
  using Numbers = Bits::Numbers;

  // If `mirrored`, the team's first pack is the row's last.
  __device__ explicit Row(const Rows& rows, bool mirrored = false)
      : rows_(rows) {
    const unsigned size = rows.lanes * rows.warps, team = threadIdx.x / size,
                   member = threadIdx.x - team * size;
    index_ = int64_t{blockIdx.x} * rows.teams + team;
    extent_ = index_ < rows.count ? rows.extent : 0;
    warp_ = member / kWarp;
    lane_ = member % kWarp;
    const int lead = static_cast<uint64_t>(start()) % kWidth,
              own = (warp_ * kWarp * kPacks + lane_) * kWidth,
              last = (lead + rows.extent - 1) / kWidth * kWidth;
    first_ = (mirrored ? last - own : own) - lead;
    step_ = (mirrored ? -rows.lanes : rows.lanes) * kWidth;
  }

  __device__ bool exists() const { return extent_ > 0; }
  __device__ int64_t index() const { return index_; }
  // The row's first element. Were the compiler to see how that comes about, it
  // would keep a 64-bit offset for each pack from its load until its store.
  template <typename Element>
  __device__ Element* In(Element* array) const {
    Element* row = array + start();
#ifdef __CUDA_ARCH__
    asm("" : "+l"(row));
    __builtin_assume(__isGlobal(row));
#endif
    return row;
  }
  // Within the team.
  __device__ int warp() const { return warp_; }
  __device__ int lane() const { return lane_; }

  // Whether all of this thread's i-th pack is in the row, or any of it.
  __device__ bool Covers(int i) const {
    return column(i) >= 0 && column(i) + kWidth <= extent_;
  }
  __device__ bool Touches(int i) const {
    return column(i) + kWidth > 0 && column(i) < extent_;
  }

  // In the rest, `row` points to the row's first element. These two pass over a
  // pack that the row does not cover.

  __device__ Bits Read(const T* row, int i) const {
    return Covers(i) ? Bits::At(row + column(i)) : Bits();
  }

  __device__ void Write(Bits bits, T* row, int i) const {
    if (Covers(i)) bits.Store(row + column(i));
  }

  // These two also take the packs in which the row starts and ends.

  __device__ void Load(const T* row, float outside,
                       Numbers (&packs)[kPacks]) const {
    Bits bits[kPacks];
#pragma unroll
    for (int i = 0; i < kPacks; ++i) bits[i] = Read(row, i);
#pragma unroll
    for (int i = 0; i < kPacks; ++i) {
      packs[i] = bits[i].Widened();
      if (Covers(i)) continue;
      for (float& item : packs[i].items) item = outside;
      if (!Touches(i)) continue;
#pragma unroll
      for (int j = 0; j < kWidth; ++j) {
        if (Has(i, j)) packs[i].items[j] = Widen((row + column(i))[j]);
      }
    }
  }

  __device__ void Store(const Numbers& numbers, T* row, int i) const {
    if (Covers(i)) return Write(Bits::Rounding(numbers), row, i);
    if (!Touches(i)) return;
#pragma unroll
    for (int j = 0; j < kWidth; ++j) {
      if (Has(i, j)) (row + column(i))[j] = Narrow<T>(numbers.items[j]);
    }
  }

  // Returns the `value` that the last lane of each of the team's warps gave.
  // Each call in a kernel has a `kTurn` of its own, which saves a barrier.
  template <int kTurn, typename Value>
  __device__ const Value* FromAllWarps(Value value) const {
    __shared__ Value of_warps[Rows::kMostThreads / kWarp];
    if (lane_ == kWarp - 1) of_warps[threadIdx.x / kWarp] = value;
    __syncthreads();
    return of_warps + threadIdx.x / kWarp - warp_;
  }

  // Every thread of the team gets the same result.
  template <int kTurn, typename Function>
  __device__ float Combine(float value, float identity,
                           Function combine) const {
    value = CombineLanes(value, rows_.lanes, combine);
    if (rows_.warps == 1) return value;
    const float* const of_warps = FromAllWarps<kTurn>(value);
    int lanes = 2;
    while (lanes < rows_.warps) lanes *= 2;
    const int warp = lane_ & (lanes - 1);
    return CombineLanes(warp < rows_.warps ? of_warps[warp] : identity, lanes,
                        combine);
  }

 private:
  template <typename Function>
  __device__ static float CombineLanes(float value, int lanes,
                                       Function combine) {
#pragma unroll
    for (int gap = 1; gap < kWarp; gap *= 2) {
      if (gap < lanes)
        value = combine(value, __shfl_xor_sync(kWholeWarp, value, gap));
    }
    return value;
  }

  __device__ int64_t start() const { return index_ * rows_.extent; }
  __device__ int column(int i) const { return first_ + i * step_; }
  __device__ bool Has(int i, int j) const {
    return static_cast<unsigned>(column(i) + j) <
           static_cast<unsigned>(extent_);
  }

  const Rows& rows_;
  int64_t index_;
  int extent_;
  int warp_;
  int lane_;
  int first_;  // Negative if the row starts within the pack.
  int step_;
};

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_ROWS_H_
