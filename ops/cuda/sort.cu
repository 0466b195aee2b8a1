#include "ops/cuda/sort.h"

#include <algorithm>

#include "ops/cuda/launch.h"

namespace tenon::cuda {
namespace {

// The items that a block's pairs cover, in stages whose gap is at most kBlock.
constexpr int64_t kTile = int64_t{2} * kBlock;

// All such stages, for the runs from `first_run` to `last_run`.
__global__ void SortTilesKernel(KeyedIndex* items, int64_t pairs,
                                int64_t first_run, int64_t last_run) {
  const int64_t pair = ThreadInGrid();
  for (int64_t run = first_run; run <= last_run; run *= 2) {
    for (int64_t gap = (run < kTile ? run : kTile) / 2; gap > 0; gap /= 2) {
      if (pair < pairs) OrderPair(items, pair, run, gap);
      __syncthreads();
    }
  }
}

}  // namespace

Status SortKeyedIndexes(KeyedIndex* items, int64_t count, Stream& stream) {
  const int64_t pairs = count / 2, blocks = CeilDiv(pairs, kBlock);
  TENON_TRY(Launch(stream, SortTilesKernel, blocks, items, pairs, int64_t{2},
                   std::min(count, kTile)));
  for (int64_t run = 2 * kTile; run <= count; run *= 2) {
    for (int64_t gap = run / 2; gap >= kTile; gap /= 2) {
      TENON_TRY(ForEach(stream, pairs, [=] __device__(int64_t pair) {
        OrderPair(items, pair, run, gap);
      }));
    }
    TENON_TRY(Launch(stream, SortTilesKernel, blocks, items, pairs, run, run));
  }
  return Ok();
}

}  // namespace tenon::cuda
