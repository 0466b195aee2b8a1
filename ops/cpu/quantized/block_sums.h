// The one-thread kernels under the integer GEMMs and convolutions: a block of
// rows times at most kSumColumns columns. Nothing saturates, and a sum that
// outgrows 32 bits wraps.

#ifndef TENON_OPS_CPU_QUANTIZED_BLOCK_SUMS_H_
#define TENON_OPS_CPU_QUANTIZED_BLOCK_SUMS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "ops/cpu/features.h"
#include "ops/cpu/quantized/scaling.h"
#include "runtime/base/shape.h"

namespace tenon::cpu {

// The elements of a row that one step of a product takes.
inline constexpr int64_t kStepLength = 4;

// The rows that a microkernel takes.
inline constexpr int kStripRows = 6;

// A column of packed weights has its sum, and then a word for each step.
constexpr int64_t ColumnBytes(int64_t steps) {
  return sizeof(int32_t) + steps * kStepLength;
}

// As PackWeights leaves them.
struct PackedWeights {
  // The same from a later column, which starts `bytes` on.
  PackedWeights From(int64_t bytes, int64_t column) const {
    return {data + bytes, zero_points + column, were_signed};
  }

  // What makes a weight signed, and must go from its zero point too.
  int32_t shift() const { return were_signed ? 0 : 128; }

  const int8_t* data = nullptr;
  // One for each column of each matrix.
  const float* zero_points = nullptr;
  bool were_signed = false;
};

// Rows of the left operand, made unsigned like their zero points. A row lies in
// segments, such as the lines of a window. Each takes whole steps, so up to
// three bytes after it are read, which do not count.
struct ByteRows {
  std::span<const uint8_t* const> starts;
  // These two are offsets from a row's start.
  std::span<const uint32_t> segments;
  std::span<const uint32_t> steps;
  int64_t segment_length;
  const int32_t* zero_points;
  bool share_zero_point;

  // Room for `prepare_rows` to fill: what the configuration asks for,
  std::byte* prepared;
  // and for each row its sum less its zero points. Null if the weights have
  // none.
  int32_t* totals;
};

// The 8-bit GEMM for one kind of CPU: a packing, and the microkernels that read
// it.
struct IntegerGemmConfig {
  std::string_view name;
  CpuFeatures needs;
  int64_t panel_width;
  // A direct kernel reads rows where they lie, and signed weights. The others
  // read rows that were prepared for them, and unsigned weights.
  bool is_direct;
  // Whether a column's words of two steps lie side by side, as i8mm takes them.
  bool pairs_steps;
  uint64_t (*prepared_bytes)(int64_t rows, int64_t steps);
  // `columns` is how many the rows will be multiplied by in all.
  void (*prepare_rows)(const ByteRows& a, int64_t columns);
  // `b` starts on a panel.
  void (*multiply)(const ByteRows& a, const PackedWeights& b, int64_t columns,
                   const IntegerOutput& output);
};

std::span<const IntegerGemmConfig> IntegerGemmConfigs();
const IntegerGemmConfig& ChooseIntegerGemmConfig();

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_QUANTIZED_BLOCK_SUMS_H_
