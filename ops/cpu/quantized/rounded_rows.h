// A GEMM's float32 input as signed bytes, for code_gemm.h.
//
// Each block of a row is scaled by its largest magnitude and rounded. With one
// digit that is to int8. With three or four it is to 24 or 32 bits, and each
// digit, a signed byte, makes a row of its own, the lowest first.
//
// Such a row is a list of runs, each a RunHeader and then its bytes. A run is
// what a kernel sums in integers, and lies within one block.

#ifndef TENON_OPS_CPU_QUANTIZED_ROUNDED_ROWS_H_
#define TENON_OPS_CPU_QUANTIZED_ROUNDED_ROWS_H_

#include <cstddef>
#include <cstdint>

#include "runtime/base/shape.h"

namespace tenon::cpu {

inline constexpr int kMostDigits = 4;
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
  // Of one digit.
  int64_t row_bytes() const { return runs() * run_bytes(); }

  int digits;  // 1, 3 or 4.
  int64_t depth;
  // Powers of two from 16 to kLongestRoundedBlock. The last run is filled up
  // with zeros.
  int64_t block_length;
  int64_t run_length;
  int32_t sum_factor;
};

// Writes `format.digits` rows.
void RoundRow(const RowFormat& format, const float* row, std::byte* rounded);

// How many digits give a GEMM of this row float32's accuracy. An outlier takes
// bits from its neighbours, so this may be more than kMostDigits.
int DigitsNeeded(const float* row, int64_t depth);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_QUANTIZED_ROUNDED_ROWS_H_
