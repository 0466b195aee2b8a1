// The piece of a matrix that a transposition moves at once.

#ifndef TENON_OPS_CPU_COPY_TRANSPOSE_TILE_H_
#define TENON_OPS_CPU_COPY_TRANSPOSE_TILE_H_

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace tenon::cpu {

// Element (row, column) moves from source[row * source_stride + column] to
// target[column * target_stride + row].
struct TransposeTile {
  const std::byte* source;
  std::byte* target;
  int64_t source_stride;
  int64_t target_stride;
  int64_t rows;
  int64_t columns;
};

// For elements of four bytes.
void TransposeWords(const TransposeTile& tile);

// Moves what lies at or beyond both `first_row` and `first_column`.
template <int64_t kSize>
[[gnu::noinline]] void MoveElements(const TransposeTile tile, int64_t first_row,
                                    int64_t first_column) {
  if (first_row == tile.rows) return;
  for (int64_t column = first_column; column < tile.columns; ++column) {
#pragma clang loop vectorize(disable)
    for (int64_t row = first_row; row < tile.rows; ++row) {
      std::memcpy(tile.target + (column * tile.target_stride + row) * kSize,
                  tile.source + (row * tile.source_stride + column) * kSize,
                  kSize);
    }
  }
}

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_COPY_TRANSPOSE_TILE_H_
