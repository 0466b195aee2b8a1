// One thread's share of an 8-bit GEMM, a block of rows at a time.

#ifndef TENON_OPS_CPU_QUANTIZED_BLOCK_MULTIPLIER_H_
#define TENON_OPS_CPU_QUANTIZED_BLOCK_MULTIPLIER_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "ops/cpu/features.h"
#include "ops/cpu/gemm/partition.h"
#include "ops/cpu/quantized/block_sums.h"
#include "ops/cpu/quantized/scaling.h"
#include "ops/cpu/quantized/weights.h"
#include "runtime/base/function_ref.h"
#include "runtime/device.h"

namespace tenon::cpu {

inline void CopyUnsigned(ByteArray source, int64_t count,
                         uint8_t* __restrict target) {
  constexpr int64_t kPiece = 16;
  if (source.is_signed) {
    for (int64_t i = 0; i < count; ++i) target[i] = source.data[i] ^ 128;
  } else if (count >= kPiece && count <= 2 * kPiece) {
    // A line of a first layer's window takes less time than a call would.
    std::memcpy(target, source.data, kPiece);
    std::memcpy(target + count - kPiece, source.data + count - kPiece, kPiece);
  } else {
    std::copy_n(source.data, count, target);
  }
}

class BlockMultiplier {
 public:
  struct Left {
    // The operand, and whether the product's rows are simply its own.
    ByteArray values;
    bool is_dense;
    // For each row, or one for all.
    const float* zero_points;
    bool share_zero_point;
    // Otherwise this writes `rows` unsigned rows from `row` on, stride() apart.
    FunctionRef<void(int64_t row, int64_t rows, uint8_t* block)> gather;
  };

  explicit BlockMultiplier(const WeightLayout& layout)
      : config_(*layout.config),
        depth_(layout.depth()),
        stride_(RoundUp(depth_, kGroupRows)),
        rows_(std::clamp<int64_t>(
            // A block takes half of the cache.
            CacheBytes() / 2 / (stride_ + 1) / kLeastRows * kLeastRows,
            kLeastRows, kMostRows)) {}

  int64_t stride() const { return stride_; }

  size_t bytes() const {
    return RoundUp(rows_ * (kSumColumns * sizeof(int32_t) +
                            stride_ * (sizeof(int16_t) + 1)),
                   kAlignment);
  }

  // The operands and `output` are those of the part's matrix.
  void Run(const ProductPart& part, const Left& left, const PackedWeights& b,
           const IntegerOutput& output, std::byte* scratch) const {
    auto* const sums = reinterpret_cast<int32_t*>(scratch);
    auto* const widened =
        reinterpret_cast<int16_t*>(sums + rows_ * kSumColumns);
    auto* const block = reinterpret_cast<uint8_t*>(widened + rows_ * stride_);
    const int64_t column_end = part.column + part.columns;
    const bool is_symmetric =
        std::count(b.zero_points + part.column, b.zero_points + column_end,
                   b.shift()) == part.columns;
    int32_t zero_points[kMostRows], totals[kMostRows];
    const int64_t blocks = CeilDiv(part.rows, rows_);
    for (int64_t index = 0, row = part.row; index < blocks; ++index) {
      const int64_t rows = part.row + part.rows * (index + 1) / blocks - row;
      for (int64_t i = 0; i < (left.share_zero_point ? 1 : rows); ++i) {
        zero_points[i] =
            static_cast<int32_t>(
                left.zero_points[left.share_zero_point ? 0 : row + i]) +
            left.values.flip();
      }
      const ByteRows a = {.data = Rows(left, row, rows, block),
                          .rows = rows,
                          .depth = depth_,
                          .stride = stride_,
                          .zero_points = zero_points,
                          .share_zero_point = left.share_zero_point,
                          .widened = widened,
                          .totals = is_symmetric ? nullptr : totals};
      config_.prepare_rows(a);
      for (int64_t j = part.column; j < column_end; j += kSumColumns) {
        const int64_t columns = std::min(kSumColumns, column_end - j);
        config_.sum_products(a, b.From(j * ColumnBytes(depth_), j), columns,
                             sums);
        StoreSums(sums, rows, columns, output.From(row, j));
      }
      row += rows;
    }
  }

 private:
  // A block is whole tiles high.
  static constexpr int64_t kLeastRows = 12;
  static constexpr int64_t kMostRows = 72;

  // In place if they can be, and otherwise in `block`.
  const uint8_t* Rows(const Left& left, int64_t row, int64_t rows,
                      uint8_t* block) const {
    if (left.is_dense && !left.values.is_signed && stride_ == depth_)
      return left.values.data + row * depth_;
    if (!left.is_dense) left.gather(row, rows, block);
    for (int64_t i = 0; i < rows; ++i) {
      if (left.is_dense)
        CopyUnsigned(left.values.From((row + i) * depth_), depth_,
                     block + i * stride_);
      std::fill_n(block + i * stride_ + depth_, stride_ - depth_, 0);
    }
    return block;
  }

  const IntegerGemmConfig& config_;
  const int64_t depth_;
  const int64_t stride_;
  const int64_t rows_;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_QUANTIZED_BLOCK_MULTIPLIER_H_
