// The driver of a dense layer. It cuts the outputs into tiles, shares those
// among the threads, and applies a gate. It knows neither the weights' format,
// whose Multiply fills in a tile, nor how that reads the input (dense_input.h).

#ifndef TENON_OPS_CPU_DENSE_DENSE_LAYER_H_
#define TENON_OPS_CPU_DENSE_DENSE_LAYER_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/cpu/gemm/partition.h"
#include "ops/shared/epilogue.h"
#include "runtime/base/function_ref.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// The input times one weight matrix: a dense matrix.
struct DenseOutput {
  std::byte* data;
  size_t element_size;
  int64_t columns;
  Epilogue<float> epilogue;
};

struct DenseTile {
  ProductPart part;
  // Both start at the part's first element. The stride counts elements.
  std::byte* output;
  int64_t stride;
  Epilogue<float> epilogue;
};

// What a format asks of its tiles.
struct DenseTiling {
  // A tile starts on a multiple of this, which is at most 64.
  int64_t panel_width;
  // For a format that expands a tile's weights: so many stay in the cache.
  int64_t most_columns = INT32_MAX;
  uint64_t scratch_bytes;
};

class DensePlan {
 public:
  // Gets the position of an output, a tile of it, and the tiling's scratch
  // space.
  using Multiply = FunctionRef<void(size_t, const DenseTile&, std::byte*)>;

  // If `gated_columns` is not 0, there are two outputs of that width. The first
  // is multiplied by the second, which is not stored.
  DensePlan(int64_t rows, int64_t depth, int64_t gated_columns,
            const DenseTiling& tiling, int threads);

  uint64_t scratch_bytes() const { return threads_ * thread_bytes_; }

  // `scratch` starts on a multiple of kAlignment.
  void Run(std::span<const DenseOutput> outputs, Multiply multiply,
           std::byte* scratch, ThreadPool& pool) const;

 private:
  // `outputs` starts at the one in position `index`.
  void RunColumns(const DenseOutput* outputs, size_t index, ProductPart part,
                  Multiply multiply, std::byte* scratch) const;

  int64_t rows_;
  int64_t depth_;
  DenseTiling tiling_;
  uint64_t gate_bytes_;  // At the start of a thread's scratch space.
  uint64_t thread_bytes_;
  int threads_;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_DENSE_DENSE_LAYER_H_
