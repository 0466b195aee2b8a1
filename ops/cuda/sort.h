// Sorts by a bitonic network, whose number of items is a power of two.

#ifndef TENON_OPS_CUDA_SORT_H_
#define TENON_OPS_CUDA_SORT_H_

#include <cuda_runtime.h>

#include <cstdint>

#include "ops/shared/sort_key.h"
#include "runtime/base/status.h"
#include "runtime/device.h"

namespace tenon::cuda {

// It fills the items up to a power of two, and sorts after all others.
__device__ inline KeyedIndex Padding() { return {UINT64_MAX, INT64_MAX}; }

// One comparator of the stage that orders items `gap` apart, on the way to
// sorted runs of `run` items. A stage has half as many pairs as items.
__device__ inline void OrderPair(KeyedIndex* items, int64_t pair, int64_t run,
                                 int64_t gap) {
  const int64_t i = 2 * pair - (pair & (gap - 1));
  const KeyedIndex a = items[i], b = items[i + gap];
  if ((b < a) != ((i & run) == 0)) return;
  items[i] = b;
  items[i + gap] = a;
}

// With the whole GPU.
Status SortKeyedIndexes(KeyedIndex* items, int64_t count, Stream& stream);

}  // namespace tenon::cuda

#endif  // TENON_OPS_CUDA_SORT_H_
