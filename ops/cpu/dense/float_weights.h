// A dense layer's weights in float32, or in float16 or bfloat16. The last two
// are widened in registers, or else into the cache a tile at a time. Either way
// the result is that of the same matrix in float32.

#ifndef TENON_OPS_CPU_DENSE_FLOAT_WEIGHTS_H_
#define TENON_OPS_CPU_DENSE_FLOAT_WEIGHTS_H_

#include <cstddef>
#include <cstdint>

#include "ops/cpu/dense/dense_input.h"
#include "ops/cpu/dense/dense_layer.h"
#include "ops/cpu/gemm/block_product.h"
#include "runtime/base/shape.h"
#include "runtime/device.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// T is float, Float16 or BFloat16.
template <typename T>
struct FloatWeights {
  uint64_t panel_bytes() const {
    return depth * RoundUp(columns, config.panel.lanes) * sizeof(T);
  }
  // The byte after the panels is 1 if the weights are known to be finite.
  uint64_t packed_bytes() const { return panel_bytes() + kAlignment; }

  // `source` is [depth, columns], or the reverse if it is transposed.
  void Pack(const T* source, bool transposed, std::byte* packed,
            ThreadPool& pool) const;

  // Writes a column's `depth` weights.
  void ReadColumn(const std::byte* packed, int64_t column, float* values) const;

  DenseTiling Tiling(const DenseInput& input) const;

  void Multiply(const std::byte* packed, const DenseInput& input,
                const DenseTile& tile, std::byte* scratch) const;

  const GemmConfig& config;
  int64_t depth;
  int64_t columns;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_DENSE_FLOAT_WEIGHTS_H_
