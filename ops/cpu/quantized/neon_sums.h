// Arm's microkernels of the 8-bit GEMM, under block_sums.h. They multiply rows
// where they lie by signed weights.

#ifndef TENON_OPS_CPU_QUANTIZED_NEON_SUMS_H_
#define TENON_OPS_CPU_QUANTIZED_NEON_SUMS_H_

#include <cstdint>
#include <span>

namespace tenon::cpu {

inline constexpr int64_t kNeonPanelWidth = 16;

// At most six rows times at most one panel.
struct NeonTile {
  int64_t rows;
  int64_t vectors;  // Of four columns.
  // As in ByteRows.
  const uint8_t* const* starts;
  std::span<const uint32_t> steps;
  const int8_t* weights;
  // What each column's sums start from, for a whole panel.
  const int32_t* first_sums;
  // Its rows are kSumColumns apart. It has room for an even number of rows and
  // of vectors, and any that are spare are overwritten.
  int32_t* sums;
  // Memory that a later tile will read, and how far each step moves in it.
  uintptr_t upcoming;
  int64_t prefetch_step;
};

// With plain NEON.
void SumByWidening(const NeonTile& tile);
// With SDOT. The sums are those of the rows' bytes less 128.
void SumByDotProducts(const NeonTile& tile);
// With USMMLA, for weights that are packed in pairs of steps.
void SumByMatrixProducts(const NeonTile& tile);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_QUANTIZED_NEON_SUMS_H_
