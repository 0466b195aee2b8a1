#include "ops/cpu/copy/transpose.h"

#include <algorithm>

#include "ops/cpu/copy/transpose_tile.h"
#include "ops/cpu/dispatch.h"
#include "ops/cpu/elementwise/element_size.h"
#include "runtime/base/shape.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/copy/transpose.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Two or three planes to packed tuples, as from NCHW to NHWC for an image.
template <int kRows>
void MoveFewRows(const TransposeTile tile, const uint32_t* source,
                 uint32_t* target) {
  const hn::ScalableTag<uint32_t> d;
  const int64_t lanes = hn::Lanes(d);
  if (tile.columns < lanes) return MoveElements<4>(tile, 0, 0);
  for (int64_t next = 0; next < tile.columns; next += lanes) {
    // The last vector overlaps the one before it.
    const int64_t i = std::min(next, tile.columns - lanes);
    const auto first = hn::LoadU(d, source + i);
    const auto second = hn::LoadU(d, source + tile.source_stride + i);
    if constexpr (kRows == 2) {
      hn::StoreInterleaved2(first, second, d, target + 2 * i);
    } else {
      const auto third = hn::LoadU(d, source + 2 * tile.source_stride + i);
      hn::StoreInterleaved3(first, second, third, d, target + 3 * i);
    }
  }
}

template <int kColumns>
void MoveFewColumns(const TransposeTile tile, const uint32_t* source,
                    uint32_t* target) {
  const hn::ScalableTag<uint32_t> d;
  const int64_t lanes = hn::Lanes(d);
  int64_t i = 0;
  for (; i + lanes <= tile.rows; i += lanes) {
    hn::Vec<decltype(d)> first, second, third;
    if constexpr (kColumns == 2) {
      hn::LoadInterleaved2(d, source + 2 * i, first, second);
    } else {
      hn::LoadInterleaved3(d, source + 3 * i, first, second, third);
      hn::StoreU(third, d, target + 2 * tile.target_stride + i);
    }
    hn::StoreU(first, d, target + i);
    hn::StoreU(second, d, target + tile.target_stride + i);
  }
  MoveElements<4>(tile, i, 0);
}

// Four elements of a row, and in each further block of a vector, those of the
// row four below.
template <class D>
HWY_INLINE hn::Vec<D> LoadStacked(D d, const uint32_t* source, int64_t stride) {
  if constexpr (hn::MaxLanes(D()) == 4) {
    return hn::LoadU(d, source);
  } else {
    const hn::Half<D> half;
    return hn::Combine(
        d, LoadStacked(half, source + hn::Lanes(half) * stride, stride),
        LoadStacked(half, source, stride));
  }
}

// Four columns of as many rows as a vector has lanes.
template <class D>
HWY_INLINE void MoveSquares(D d, const uint32_t* from, int64_t down,
                            uint32_t* to, int64_t across) {
  const auto row0 = LoadStacked(d, from, down);
  const auto row1 = LoadStacked(d, from + down, down);
  const auto row2 = LoadStacked(d, from + 2 * down, down);
  const auto row3 = LoadStacked(d, from + 3 * down, down);
  const auto even_left = hn::InterleaveLower(d, row0, row2);
  const auto odd_left = hn::InterleaveLower(d, row1, row3);
  const auto even_right = hn::InterleaveUpper(d, row0, row2);
  const auto odd_right = hn::InterleaveUpper(d, row1, row3);
  hn::StoreU(hn::InterleaveLower(d, even_left, odd_left), d, to);
  hn::StoreU(hn::InterleaveUpper(d, even_left, odd_left), d, to + across);
  hn::StoreU(hn::InterleaveLower(d, even_right, odd_right), d, to + 2 * across);
  hn::StoreU(hn::InterleaveUpper(d, even_right, odd_right), d, to + 3 * across);
}

// Moves whole bands of rows from `row` on, and returns the first that is left.
template <class D>
HWY_INLINE int64_t MoveBands(D d, const TransposeTile& tile,
                             const uint32_t* source, uint32_t* target,
                             int64_t row) {
  const int64_t lanes = hn::Lanes(d);
  const int64_t down = tile.source_stride, across = tile.target_stride;
  for (; row + lanes <= tile.rows; row += lanes) {
    for (int64_t column = 0; column + 4 <= tile.columns; column += 4)
      MoveSquares(d, source + row * down + column, down,
                  target + column * across + row, across);
  }
  return row;
}

void MoveAny(TransposeTile tile, const uint32_t* source, uint32_t* target) {
  int64_t rows =
      MoveBands(hn::CappedTag<uint32_t, 8>(), tile, source, target, 0);
  rows = MoveBands(hn::FixedTag<uint32_t, 4>(), tile, source, target, rows);
  MoveElements<4>(tile, rows, 0);
  tile.rows = rows;
  MoveElements<4>(tile, 0, tile.columns / 4 * 4);
}

void MoveWords(const TransposeTile& tile) {
  const auto* source = reinterpret_cast<const uint32_t*>(tile.source);
  auto* target = reinterpret_cast<uint32_t*>(tile.target);
  if (tile.rows == 2 && tile.target_stride == 2) {
    MoveFewRows<2>(tile, source, target);
  } else if (tile.columns == 2 && tile.source_stride == 2) {
    MoveFewColumns<2>(tile, source, target);
  } else if (tile.rows == 3 && tile.target_stride == 3) {
    MoveFewRows<3>(tile, source, target);
  } else if (tile.columns == 3 && tile.source_stride == 3) {
    MoveFewColumns<3>(tile, source, target);
  } else {
    MoveAny(tile, source, target);
  }
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {
namespace {

// Both sides of a tile stay in the first-level cache. A matrix that is narrower
// than a square tile gets longer ones.
constexpr int64_t kTileSide = 32;

int64_t TileLength(int64_t other_extent) {
  return kTileSide * (kTileSide / std::min(kTileSide, other_extent));
}

void Move(const TransposeTile& tile, size_t element_size) {
  if (element_size == 4) return TransposeWords(tile);
  WithElementSize(element_size,
                  [&](auto size) { MoveElements<size>(tile, 0, 0); });
}

}  // namespace

void TransposeWords(const TransposeTile& tile) {
  TENON_DISPATCH(MoveWords)(tile);
}

Transposition::Transposition(std::span<const int64_t> shape,
                             std::span<const int64_t> permutation,
                             size_t element_size)
    : element_size_(element_size) {
  const Shape dense = Strides(shape);
  Shape extents, source_strides;
  for (const int64_t axis : permutation) {
    extents.push_back(shape[axis]);
    source_strides.push_back(dense[axis]);
  }
  const Shape target_strides = Strides(extents);
  for (size_t axis = 0; axis < extents.size(); ++axis) {
    tiles_.Append(
        {extents[axis], {source_strides[axis], target_strides[axis]}});
  }
  if (tiles_.steps() <= 1 || tiles_.loop(0).strides[0] == 1) {
    copy_.emplace(extents, source_strides, element_size);
    return;
  }
  rows_ = tiles_.Take(0);
  size_t depth = 0;
  while (tiles_.loop(depth).strides[0] != 1) ++depth;
  columns_ = tiles_.Take(depth);
  AppendTileLoops();
}

void Transposition::AppendTileLoops() {
  tile_rows_ = std::min(TileLength(columns_.extent), rows_.extent);
  tile_columns_ = std::min(TileLength(rows_.extent), columns_.extent);
  // The third offset is column * rows + row, which tells a tile at an edge.
  tiles_.Append({CeilDiv(columns_.extent, tile_columns_),
                 {tile_columns_, tile_columns_ * columns_.strides[1],
                  tile_columns_ * rows_.extent}});
  tiles_.Append({CeilDiv(rows_.extent, tile_rows_),
                 {tile_rows_ * rows_.strides[0], tile_rows_, tile_rows_}});
}

void Transposition::Run(const void* input, void* output,
                        ThreadPool& pool) const {
  if (copy_.has_value()) return copy_->Run(input, output, pool);
  const auto move = [&](Offsets at) {
    Move(
        {.source = static_cast<const std::byte*>(input) + at[0] * element_size_,
         .target = static_cast<std::byte*>(output) + at[1] * element_size_,
         .source_stride = rows_.strides[0],
         .target_stride = columns_.strides[1],
         .rows = std::min(tile_rows_, rows_.extent - at[2] % rows_.extent),
         .columns =
             std::min(tile_columns_, columns_.extent - at[2] / rows_.extent)},
        element_size_);
  };
  const Offsets step = tiles_.loop(0).strides;
  const int64_t grain = CeilDiv(kCheapGrain, tile_rows_ * tile_columns_);
  pool.ForEachRange(tiles_.steps(), grain, [&](int64_t begin, int64_t end) {
    tiles_.ForEachRun(begin, end,
                      [&](int64_t /*position*/, int64_t count, Offsets at) {
                        for (int64_t i = 0; i < count; ++i) {
                          move(at);
                          LoopNest::Advance(at, step, 1);
                        }
                      });
  });
}

}  // namespace tenon::cpu
#endif  // HWY_ONCE
