// A GEMM's float32 input as signed bytes, for code_gemm.h.
//
// Each block of a row is scaled by its largest magnitude and rounded to int8.
// A row is stored as a list of runs, each a RunHeader and then its bytes. A run
// is what a kernel sums in integers, and lies within one block.

#ifndef TENON_OPS_CPU_QUANTIZED_ROUNDED_ROWS_H_
#define TENON_OPS_CPU_QUANTIZED_ROUNDED_ROWS_H_

#include <cstddef>
#include <cstdint>

#include "runtime/base/shape.h"

namespace tenon::cpu {

inline constexpr int64_t kLongestRoundedBlock = 256;

struct RunHeader {
  // NaN if the block has an element that is not finite.
  float scale;
  // The bytes' sum times RowFormat::sum_factor.
  int32_t sum;
};

struct RowFormat {
  int64_t runs() const { return CeilDiv(depth, run_length); }
  int64_t run_bytes() const { return sizeof(RunHeader) + run_length; }
  int64_t row_bytes() const { return runs() * run_bytes(); }

  int64_t depth;
  // Powers of two from 16 to kLongestRoundedBlock. The last run is filled up
  // with zeros.
  int64_t block_length;
  int64_t run_length;
  int32_t sum_factor;
};

void RoundRow(const RowFormat& format, const float* row, std::byte* rounded);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_QUANTIZED_ROUNDED_ROWS_H_
