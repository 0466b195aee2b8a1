// A dense layer's weights that stay in a few bits each:
//
//   w[k, j] = (value(code[k, j]) - zero[block, j]) * scale[block, j]
//
// A block is a run of a column. A code's value is itself, or its entry in a
// codebook. A few rows read the codes directly, as a GEMV. For more, each panel
// is dequantised once into scratch space and multiplied as floats.

#ifndef TENON_OPS_CPU_DENSE_BLOCK_QUANTIZED_WEIGHTS_H_
#define TENON_OPS_CPU_DENSE_BLOCK_QUANTIZED_WEIGHTS_H_

#include <cstddef>
#include <cstdint>

#include "ops/cpu/dense/dense_input.h"
#include "ops/cpu/dense/dense_layer.h"
#include "ops/cpu/gemm/block_product.h"
#include "ops/cpu/quantized/code_groups.h"
#include "runtime/base/function_ref.h"
#include "runtime/tensor.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

struct BlockQuantizedWeights {
  struct Block {
    float scale;
    float zero;
  };

  size_t packed_bytes() const {
    return CeilDiv(columns, kGroupColumns) * format.group_bytes();
  }

  // `read(column, codes, blocks)` gives a column's `depth` codes and its
  // blocks.
  void Pack(FunctionRef<void(int64_t, uint8_t*, Block*)> read,
            std::byte* packed, ThreadPool& pool) const;

  // From tensors as MatMulNBits has them. Its floats are float32 here, and
  // `zero_points` may be null.
  void Pack(const Tensor& codes, const Tensor& scales,
            const Tensor* zero_points, std::byte* packed,
            ThreadPool& pool) const;

  DenseTiling Tiling(const DenseInput& input) const;

  void Multiply(const std::byte* packed, const DenseInput& input,
                const DenseTile& tile, std::byte* scratch) const;

  const GemmConfig& config;
  CodeFormat format;
  int64_t columns;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_DENSE_BLOCK_QUANTIZED_WEIGHTS_H_
