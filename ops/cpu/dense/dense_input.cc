#include "ops/cpu/dense/dense_input.h"

#include <algorithm>
#include <numeric>

#include "ops/cpu/gemm/partition.h"
#include "ops/cpu/wide_loop.h"
#include "runtime/base/shape.h"
#include "runtime/device.h"

namespace tenon::cpu {
namespace {

// Of pointers, or twice as many floats. They stay in the L2 cache until the
// GEMM has read them.
constexpr int64_t kScratchPointers = 32 * 1024;

const float* RowOf(const DenseInput::Piece& piece, int64_t row) {
  return reinterpret_cast<const float*>(piece.data) + row * piece.depth;
}

}  // namespace

uint64_t DenseInput::ScratchBytes() const {
  if (is_plain()) return 0;
  return RoundUp(std::max(kScratchPointers, kTileRows * depth) * sizeof(void*),
                 kAlignment);
}

[[gnu::noinline]] const float* DenseInput::Row(int64_t row,
                                               float* scratch) const {
  if (is_plain()) return RowOf(pieces[0], row);
  int64_t first = 0;
  for (const Piece& piece : pieces) {
    const float* const source = RowOf(piece, row);
    float* __restrict const target = scratch + first;
    if (rows_per_scale == 0) {
      std::copy_n(source, piece.depth, target);
    } else {
      const float* const factors =
          scales + row / rows_per_scale * depth + first;
      RunWide([=, count = piece.depth] {
#pragma clang loop interleave_count(1) unroll(disable)
        for (int64_t k = 0; k < count; ++k) target[k] = source[k] * factors[k];
      });
    }
    first += piece.depth;
  }
  return scratch;
}

void DenseInput::Multiply(const GemmConfig& config, const float* panels,
                          const DenseTile& tile, std::byte* scratch,
                          bool weights_are_finite) const {
  // Pieces that are not scaled are read in place, as runs of one length.
  const bool has_runs = !is_plain() && rows_per_scale == 0;
  int64_t run_length = depth, most_rows = kBlockRows;
  for (size_t i = 0; has_runs && i < pieces.size(); ++i)
    run_length = std::gcd(run_length, pieces[i].depth);
  const int64_t runs = has_runs ? depth / run_length : 1;
  if (!is_plain()) {
    const int64_t pointers_a_row = has_runs ? runs : depth / 2 + 1;
    most_rows =
        std::clamp(kScratchPointers / pointers_a_row / kTileRows * kTileRows,
                   kTileRows, kBlockRows);
  }
  const auto multiply = [&](int64_t first, int64_t count) {
    const float* row_starts[kBlockRows];
    const float** const table =
        has_runs ? reinterpret_cast<const float**>(scratch) : row_starts;
    const float** entry = table;
    for (int64_t i = 0; i < count; ++i) {
      if (is_plain()) {
        *entry++ = RowOf(pieces[0], first + i);
      } else if (!has_runs) {
        *entry++ =
            Row(first + i, reinterpret_cast<float*>(scratch) + i * depth);
      } else {
        for (const Piece& piece : pieces) {
#pragma clang loop vectorize(disable) unroll(disable)
          for (int64_t k = 0; k < piece.depth; k += run_length)
            *entry++ = RowOf(piece, first + i) + k;
        }
      }
    }
    const int64_t above = first - tile.part.row;
    config.Multiply(
        {.rows = count,
         .columns = tile.part.columns,
         .runs = runs,
         .run_length = run_length,
         .a = table,
         .b = panels,
         .c = reinterpret_cast<float*>(tile.output) + above * tile.stride,
         .c_stride = tile.stride,
         .epilogue = tile.epilogue.From(above, 0),
         .b_is_finite = weights_are_finite,
         .b_continues = count == tile.part.rows});
  };
  ForEachRowBlock(tile.part, multiply, most_rows);
}

}  // namespace tenon::cpu
