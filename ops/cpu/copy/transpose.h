// Permutes the axes of a dense array.

#ifndef TENON_OPS_CPU_COPY_TRANSPOSE_H_
#define TENON_OPS_CPU_COPY_TRANSPOSE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "ops/cpu/copy/strided_copy.h"
#include "ops/cpu/elementwise/loop_nest.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

class Transposition {
 public:
  Transposition() = default;

  // Axis i of the output is axis permutation[i] of the input, whose shape is
  // `shape`. Elements are 1, 2, 4, 8 or 16 bytes.
  Transposition(std::span<const int64_t> shape,
                std::span<const int64_t> permutation, size_t element_size);

  // The arrays must not overlap.
  void Run(const void* input, void* output, ThreadPool& pool) const;

 private:
  void AppendTileLoops();

  // If the last axis stays, whole runs move.
  std::optional<StridedCopy> copy_;

  // Otherwise the array is a batch of matrices, whose rows are contiguous in
  // the input and whose columns are in the output. Strides count elements.
  Loop rows_;
  Loop columns_;
  int64_t tile_rows_ = 1;
  int64_t tile_columns_ = 1;
  LoopNest tiles_;  // Over the batch, and the tiles of each matrix.
  size_t element_size_ = 1;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_COPY_TRANSPOSE_H_
