#include "ops/cuda/top_k.h"

#include <bit>

#include "ops/cuda/any_array.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/sort.h"
#include "ops/shared/sort_key.h"

namespace tenon::cuda {
namespace {

// A block takes a line. It finds the k-th lowest of the KeyedIndexes a byte at
// a time, collects those up to it, and sorts them.

constexpr int kKeyDigits = 8, kDigits = 16, kBins = 256;
static_assert(kBins == kBlock);

struct KeyedLine {
  __device__ KeyedIndex operator[](int64_t i) const {
    const int64_t at = first + i * stride;
    const uint64_t key =
        x.type == ElementType::kInt64    ? SortKey(x.As<int64_t, int64_t>(at))
        : x.type == ElementType::kUint64 ? SortKey(x.As<uint64_t, uint64_t>(at))
                                         : SortKey(x.Read<double>(at));
    return {key ^ flip, i};
  }

  AnyArray x;
  int64_t first;
  int64_t stride;
  int64_t extent;
  uint64_t flip;
};

// The items from `low` to `high`, which share their leading digits.
struct Bucket {
  __device__ static int ShiftOf(int digit) {
    return 56 - 8 * (digit % kKeyDigits);
  }

  __device__ static int BinOf(KeyedIndex item, int digit) {
    return (digit < kKeyDigits ? item.key : item.index) >> ShiftOf(digit) &
           (kBins - 1);
  }

  __device__ bool Holds(KeyedIndex item) const {
    return !(item < low) && !(high < item);
  }

  __device__ void Narrow(int digit, uint64_t bin) {
    const uint64_t bits = bin << ShiftOf(digit),
                   rest = (uint64_t{1} << ShiftOf(digit)) - 1;
    if (digit < kKeyDigits) {
      high.key = (low.key |= bits) | rest;
    } else {
      high.index = (low.index |= bits) | rest;
    }
  }

  KeyedIndex low = {0, 0};
  KeyedIndex high = {UINT64_MAX, INT64_MAX};
};

// Exactly k items are at most the result.
__device__ KeyedIndex FindBar(const KeyedLine& line, uint64_t k) {
  // Shared memory has no 64-bit atomic sum, so one would spin.
  __shared__ unsigned counts[kBins];
  Bucket bucket;
  for (int digit = 0; digit < kDigits; ++digit) {
    counts[threadIdx.x] = 0;
    __syncthreads();
    for (int64_t i = threadIdx.x; i < line.extent; i += kBlock) {
      const KeyedIndex item = line[i];
      if (bucket.Holds(item))
        atomicAdd(&counts[Bucket::BinOf(item, digit)], 1U);
    }
    __syncthreads();
    int bin = 0;
    while (counts[bin] < k) k -= counts[bin++];
    const bool takes_all = counts[bin] == k;
    __syncthreads();
    bucket.Narrow(digit, bin);
    if (takes_all) break;
  }
  return bucket.high;
}

// With one block. `count` is a power of two.
__device__ void Sort(KeyedIndex* items, int64_t count) {
  for (int64_t run = 2; run <= count; run *= 2) {
    for (int64_t gap = run / 2; gap > 0; gap /= 2) {
      for (int64_t pair = threadIdx.x; pair < count / 2; pair += kBlock)
        OrderPair(items, pair, run, gap);
      __syncthreads();
    }
  }
}

__global__ void SelectKernel(Selection plan, AnyArray x, uint64_t flip,
                             KeyedIndex* buffers, int64_t* indices) {
  __shared__ unsigned collected;
  const int64_t inner = plan.split.inner, block = blockIdx.x / inner,
                column = blockIdx.x % inner;
  const KeyedLine line = {x, block * plan.split.extent * inner + column, inner,
                          plan.split.extent, flip};
  KeyedIndex* const best = buffers + blockIdx.x * plan.capacity;
  if (threadIdx.x == 0) collected = 0;
  const KeyedIndex bar = FindBar(line, plan.k);
  for (int64_t i = threadIdx.x; i < line.extent; i += kBlock) {
    const KeyedIndex item = line[i];
    if (!(bar < item)) best[atomicAdd(&collected, 1U)] = item;
  }
  for (int64_t i = plan.k + threadIdx.x; i < plan.capacity; i += kBlock)
    best[i] = Padding();
  __syncthreads();
  Sort(best, plan.capacity);
  for (int64_t i = threadIdx.x; i < plan.k; i += kBlock)
    indices[(block * plan.k + i) * inner + column] = best[i].index;
}

template <typename W>
Status TakeChosen(const Selection& plan, const W* x, const int64_t* indices,
                  W* values, Stream& stream) {
  const int64_t k = plan.k, extent = plan.split.extent,
                inner = plan.split.inner;
  return ForEach(
      stream, plan.split.outer * k * inner, [=] __device__(int64_t i) {
        values[i] =
            x[(i / (k * inner) * extent + indices[i]) * inner + i % inner];
      });
}

}  // namespace

Selection::Selection(AxisSplit split, int64_t k)
    : split(split),
      k(k),
      capacity(std::bit_ceil(static_cast<uint64_t>(k))),
      scratch_bytes(split.outer * split.inner * capacity * sizeof(KeyedIndex)) {
}

Status Selection::Run(const KernelCall& call, bool largest) const {
  if (split.extent > UINT32_MAX)
    return Unsupported("the GPU selects from at most ", UINT32_MAX,
                       " elements, not ", split.extent);
  const Tensor& x = call.inputs[0]->tensor();
  int64_t* const indices = call.outputs[1]->tensor().mutable_data<int64_t>();
  TENON_TRY(Launch(call.stream, SelectKernel, split.outer * split.inner, *this,
                   AnyArray::Of(&x), largest ? UINT64_MAX : 0,
                   reinterpret_cast<KeyedIndex*>(call.scratch), indices));
  return WithWord(SizeOf(x.type()), [&](auto word) {
    using W = decltype(word);
    return TakeChosen(
        *this, reinterpret_cast<const W*>(x.raw()), indices,
        reinterpret_cast<W*>(call.outputs[0]->tensor().mutable_raw()),
        call.stream);
  });
}

}  // namespace tenon::cuda
