// One thread's share of an 8-bit GEMM, a block of rows at a time.

#ifndef TENON_OPS_CPU_QUANTIZED_BLOCK_MULTIPLIER_H_
#define TENON_OPS_CPU_QUANTIZED_BLOCK_MULTIPLIER_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/cpu/gemm/partition.h"
#include "ops/cpu/quantized/block_sums.h"
#include "ops/cpu/quantized/byte_array.h"
#include "ops/cpu/quantized/scaling.h"
#include "ops/cpu/quantized/weights.h"
#include "runtime/base/function_ref.h"

namespace tenon::cpu {

class BlockMultiplier {
 public:
  struct ZeroPoints {
    const float* values;  // For each row, or one for all.
    bool are_shared;
    bool are_signed;
  };

  struct Left {
    // As in ByteRows.
    std::span<const uint32_t> segments;
    int64_t segment_length;
    ZeroPoints zero_points;
    // Finds where the unsigned rows from `row` on start. Returns for how many
    // of `starts` it did, which is at least one.
    FunctionRef<int64_t(int64_t row, std::span<const uint8_t*> starts)> read;
    // The part is taken of so many matrices in turn, as for the groups of a
    // convolution. Each reads its rows one run of the weights further on.
    int64_t matrices = 1;
  };

  // Some columns of a dense matrix of the left operand.
  struct Piece {
    const uint8_t* data;
    int64_t depth;
  };

  explicit BlockMultiplier(const WeightLayout& layout);

  int64_t most_rows() const { return rows_; }

  // The operands and `output` are those of the part's first matrix.
  uint64_t bytes() const;
  void Run(const ProductPart& part, const Left& left, const PackedWeights& b,
           const IntegerOutput& output, std::byte* scratch) const;

  // The same for matrices that stand side by side.
  uint64_t dense_bytes() const;
  void RunDense(const ProductPart& part, std::span<const Piece> pieces,
                const ZeroPoints& zero_points, const PackedWeights& b,
                const IntegerOutput& output, std::byte* scratch) const;

 private:
  void MultiplyBlock(ByteRows a, int32_t* totals, const PackedWeights& b,
                     int64_t columns, const IntegerOutput& output) const;

  const WeightLayout& layout_;
  const int64_t steps_;
  const int64_t rows_;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_QUANTIZED_BLOCK_MULTIPLIER_H_
