// Cuts a batch of products into tasks for threads. The depth is never cut, so
// the cut cannot change a result.

#ifndef TENON_OPS_CPU_GEMM_PARTITION_H_
#define TENON_OPS_CPU_GEMM_PARTITION_H_

#include <cstdint>

#include "ops/cpu/gemm/block_product.h"
#include "runtime/base/function_ref.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

struct ProductExtents {
  int64_t batch = 1;
  int64_t rows;
  int64_t columns;
  int64_t depth;
};

// A rectangle of one product's output, never empty. It starts on a panel.
struct ProductPart {
  int64_t matrix;
  int64_t row;
  int64_t rows;
  int64_t column;
  int64_t columns;
};

// Calls `task(part, thread)` on parts that tile the outputs.
void ForEachPart(const ProductExtents& extents, int64_t panel_width,
                 ThreadPool& pool,
                 FunctionRef<void(const ProductPart&, int)> task);

// Calls `task(row, rows)` on equal blocks of at most `most_rows`, which is
// whole tiles.
void ForEachRowBlock(const ProductPart& part,
                     FunctionRef<void(int64_t, int64_t)> task,
                     int64_t most_rows = kBlockRows);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_GEMM_PARTITION_H_
