// A dense layer's weights that stay in a few bits each:
//
//   w[k, j] = (value(code[k, j]) - zero[block, j]) * scale[block, j]
//
// A block is a run of a column. A code's value is itself, or its entry in a
// codebook. There are three ways to multiply:
//
// - In integers, if the model allows the input to be rounded to int8.
// - A few rows of floats read the codes directly, as a GEMV.
// - For more, each panel is dequantised into scratch space.

#ifndef TENON_OPS_CPU_DENSE_BLOCK_QUANTIZED_WEIGHTS_H_
#define TENON_OPS_CPU_DENSE_BLOCK_QUANTIZED_WEIGHTS_H_

#include <cstddef>
#include <cstdint>

#include "ops/cpu/dense/dense_input.h"
#include "ops/cpu/dense/dense_layer.h"
#include "ops/cpu/gemm/block_product.h"
#include "ops/cpu/quantized/code_gemm.h"
#include "ops/cpu/quantized/code_groups.h"
#include "runtime/base/function_ref.h"
#include "runtime/tensor.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {

// Of zero points as MatMulNBits has them, which may be null.
inline ZeroPoints KindOf(const Tensor* zero_points) {
  if (zero_points == nullptr) return ZeroPoints::kMiddle;
  return IsFloat(zero_points->type()) ? ZeroPoints::kFloats
                                      : ZeroPoints::kCodes;
}

struct BlockQuantizedWeights {
  // The format must hold both exactly.
  struct Block {
    float scale;
    float zero;
  };

  uint64_t packed_bytes() const {
    return CeilDiv(columns, kGroupColumns) * format.group_bytes();
  }

  // `read(column, codes, blocks)` gives a column's `depth` codes and its
  // blocks.
  void Pack(FunctionRef<void(int64_t, uint8_t*, Block*)> read,
            std::byte* packed, ThreadPool& pool) const;

  // From tensors as MatMulNBits has them. Zero points may be null, and are
  // otherwise codes or float32.
  void Pack(const Tensor& codes, const Tensor& scales,
            const Tensor* zero_points, std::byte* packed,
            ThreadPool& pool) const;

  // Writes a column's `depth` weights.
  void ReadColumn(const std::byte* packed, int64_t column,
                  float* values) const {
    DecodeColumn(format, GroupOf(packed, column), column % kGroupColumns,
                 values);
  }

  // The scratch space of Round, which all threads share.
  uint64_t RoundedBytes(const DenseInput& input) const;

  // Comes before Multiply, and writes `input.rounded` if that will read it. It
  // serves all weights of this format.
  void Round(DenseInput& input, std::byte* scratch, ThreadPool& pool) const;

  DenseTiling Tiling(const DenseInput& input) const;

  void Multiply(const std::byte* packed, const DenseInput& input,
                const DenseTile& tile, std::byte* scratch) const;

  const std::byte* GroupOf(const std::byte* packed, int64_t column) const {
    return packed + column / kGroupColumns * format.group_bytes();
  }

  const GemmConfig& config;
  CodeFormat format;
  int64_t columns;
  // Whether the model allows each block of the input to be rounded to int8.
  bool rounds_input = false;
  const CodeGemmConfig& integer_config = ChooseCodeGemmConfig();
};

// What the second Pack gives the first.
void ReadNBitsColumn(const CodeFormat& format, const Tensor& codes,
                     const Tensor& scales, const Tensor* zero_points,
                     int64_t column, uint8_t* own_codes,
                     BlockQuantizedWeights::Block* blocks);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_DENSE_BLOCK_QUANTIZED_WEIGHTS_H_
