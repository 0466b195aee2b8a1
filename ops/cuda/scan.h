// Running totals along an axis, in parallel.

#ifndef TENON_OPS_CUDA_SCAN_H_
#define TENON_OPS_CUDA_SCAN_H_

#include <algorithm>
#include <cstdint>

#include "ops/cuda/functions.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/number.h"
#include "ops/cuda/row_sums.h"
#include "runtime/kernel.h"

namespace tenon::cuda {

struct Scan {
  // Blocks take parts of the lines until there are this many.
  static constexpr int64_t kEnoughBlocks = 1024;
  static constexpr size_t kScratchBytes = kEnoughBlocks * sizeof(double);
  static constexpr int kItemsOfThread = 4,
                       kItemsOfBlock = kItemsOfThread * kBlock;

  // Of the line's element that comes i-th.
  __device__ int64_t Offset(int64_t line, int64_t i) const {
    return (line / split.inner * split.extent +
            (reverse ? split.extent - 1 - i : i)) *
               split.inner +
           line % split.inner;
  }

  AxisSplit split;
  bool exclusive;
  bool reverse;
};

// A thread takes a line.
template <typename T, typename Combine>
__global__ void ScanLinesKernel(Scan scan, Total<T> identity, Combine combine,
                                const T* x, T* y) {
  const int64_t line = ThreadInGrid();
  if (line >= scan.split.outer * scan.split.inner) return;
  const int64_t step = scan.reverse ? -scan.split.inner : scan.split.inner;
  Total<T> total = identity;
  for (int64_t i = 0, at = scan.Offset(line, 0); i < scan.split.extent;
       ++i, at += step) {
    const Total<T> next = combine(total, Total<T>{Widen(x[at])});
    y[at] = Narrow<T>(scan.exclusive ? total : next);
    total = next;
  }
}

// Returns what comes before this thread's `value`, starting from `carry`, and
// adds the whole block's values to that.
template <typename Sum, typename Combine>
__device__ Sum ScanBlock(Sum value, Sum& carry, Combine combine) {
  __shared__ Sum of_warps[kWarpsInBlock];
  const int lane = threadIdx.x % kWarp, warp = threadIdx.x / kWarp;
  for (int gap = 1; gap < kWarp; gap *= 2) {
    const Sum earlier = __shfl_up_sync(kWholeWarp, value, gap);
    if (lane >= gap) value = combine(earlier, value);
  }
  const Sum in_warp = __shfl_up_sync(kWholeWarp, value, 1);
  if (lane == kWarp - 1) of_warps[warp] = value;
  __syncthreads();
  Sum before = carry;
  for (int i = 0; i < kWarpsInBlock; ++i) {
    if (i == warp) before = carry;
    carry = combine(carry, of_warps[i]);
  }
  __syncthreads();
  return lane > 0 ? combine(before, in_warp) : before;
}

// A block takes `length` elements of a line. Without `y`, it only leaves their
// total in `totals`.
template <typename T, typename Combine>
__global__ void ScanPartsKernel(Scan scan, int64_t parts, int64_t length,
                                Total<T> identity, Combine combine, const T* x,
                                T* y, Total<T>* totals) {
  const int64_t line = blockIdx.x / parts, part = blockIdx.x % parts;
  const int64_t end = std::min((part + 1) * length, scan.split.extent);
  const int64_t origin = scan.Offset(line, 0),
                step = scan.reverse ? -scan.split.inner : scan.split.inner;
  Total<T> carry = identity;
  for (int64_t first = 0; y != nullptr && first < part; first += kBlock) {
    const int64_t earlier = first + threadIdx.x;
    ScanBlock(earlier < part ? totals[line * parts + earlier] : identity, carry,
              combine);
  }
  for (int64_t start = part * length; start < end;
       start += Scan::kItemsOfBlock) {
    const int64_t first = start + int64_t{threadIdx.x} * Scan::kItemsOfThread;
    Total<T> items[Scan::kItemsOfThread], own = identity;
    for (int i = 0; i < Scan::kItemsOfThread; ++i) {
      items[i] =
          first + i < end ? Widen(x[origin + (first + i) * step]) : identity;
      own = combine(own, items[i]);
    }
    Total<T> total = ScanBlock(own, carry, combine);
    for (int i = 0; i < Scan::kItemsOfThread; ++i) {
      const Total<T> next = combine(total, items[i]);
      if (y != nullptr && first + i < end)
        y[origin + (first + i) * step] =
            Narrow<T>(scan.exclusive ? total : next);
      total = next;
    }
  }
  if (y == nullptr && threadIdx.x == 0) totals[blockIdx.x] = carry;
}

// From the call's first input to its first output, with Scan::kScratchBytes.
template <typename T, typename Combine>
Status RunScan(const KernelCall& call, const Scan& scan, Total<T> identity,
               Combine combine) {
  const T* const x = call.inputs[0]->tensor().data<T>();
  T* const y = call.outputs[0]->tensor().mutable_data<T>();
  if constexpr (BulkFloat<T> && std::same_as<Combine, Plus>) {
    if (const auto rows = Rows::Of<T>(scan.split, call.stream, x, y))
      return RunningSums(*rows, scan.exclusive, scan.reverse, x, y,
                         call.stream);
  }
  const int64_t lines = scan.split.outer * scan.split.inner,
                extent = scan.split.extent;
  if (extent <= kWarp || (scan.split.inner >= kWarp && lines >= extent)) {
    NotePath("a thread for each line");
    return Launch(call.stream, ScanLinesKernel<T, Combine>,
                  CeilDiv(lines, kBlock), scan, identity, combine, x, y);
  }
  NotePath("blocks along each line");
  // Parts cost a second reading of the input.
  const int64_t wanted =
      lines < Scan::kEnoughBlocks / 4 ? Scan::kEnoughBlocks / lines : 1;
  const int64_t length = RoundUp(CeilDiv(extent, wanted), Scan::kItemsOfBlock),
                parts = CeilDiv(extent, length);
  auto* const totals = reinterpret_cast<Total<T>*>(call.scratch);
  if (parts > 1)
    TENON_TRY(Launch(call.stream, ScanPartsKernel<T, Combine>, lines * parts,
                     scan, parts, length, identity, combine, x,
                     static_cast<T*>(nullptr), totals));
  return Launch(call.stream, ScanPartsKernel<T, Combine>, lines * parts, scan,
                parts, length, identity, combine, x, y, totals);
}

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_SCAN_H_
