// How a dense layer reads its input: plain, scaled, or from several matrices
// side by side. What is scaled or joined is never written out whole.

#ifndef TENON_OPS_CPU_DENSE_DENSE_INPUT_H_
#define TENON_OPS_CPU_DENSE_DENSE_INPUT_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/cpu/dense/dense_layer.h"
#include "ops/cpu/gemm/block_product.h"
#include "runtime/base/small_vector.h"

namespace tenon::cpu {

struct DenseInput {
  // Dense and row-major, of float32, or of bytes for integer weights.
  struct Piece {
    const std::byte* data;
    int64_t depth;
  };

  bool is_plain() const {
    return depth == 0 || (pieces.size() == 1 && rows_per_scale == 0);
  }

  // The rest is for float32. The next two need so much scratch space, which is
  // room for kTileRows rows at least.
  uint64_t ScratchBytes() const;

  // One whole row: where it is, or else put together in `scratch`.
  const float* Row(int64_t row, float* scratch) const;

  // Fills in a tile from its columns of packed float32 weights.
  void Multiply(const GemmConfig& config, const float* panels,
                const DenseTile& tile, std::byte* scratch,
                bool weights_are_finite = false) const;

  int64_t rows;
  int64_t depth;  // Of all the pieces.
  SmallVector<Piece> pieces;
  // Each row of `scales` multiplies so many rows in turn, unless that is 0.
  int64_t rows_per_scale = 0;
  const float* scales = nullptr;
  // All the rows in int8, for block-quantised weights that round them.
  const std::byte* rounded = nullptr;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_DENSE_DENSE_INPUT_H_
