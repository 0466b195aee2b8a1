// A whole tile is 24 vectors of sums. Two rows share each of three more, which
// leaves five registers for the weights. Every loop over these must be
// unrolled, or they would live in memory.

#include "ops/cpu/quantized/neon_sums.h"

#include <arm_neon.h>

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

#include "ops/cpu/quantized/neon_dot.h"
#include "ops/cpu/quantized/scaling.h"

namespace tenon::cpu {
namespace {

constexpr int64_t kStepBytes = kNeonPanelWidth * 4;

// The rows of a tile, two in a vector. The last stands in for a missing one.
template <int kRows>
class RowPairs {
 public:
  static constexpr int kCount = (kRows + 1) / 2;

  explicit RowPairs(const NeonTile& tile) {
#pragma unroll
    for (int64_t row = 0; row < 2 * kCount; ++row)
      starts_[row] = tile.starts[std::min(row, tile.rows - 1)];
  }

  // One step of the upper row, and then of the lower.
  uint8x8_t LoadStep(int pair, uint32_t step) const {
    return vreinterpret_u8_u32(
        uint32x2_t{Word(2 * pair, step), Word(2 * pair + 1, step)});
  }

  // Two steps of each upper row, and then of its lower.
  [[gnu::always_inline]] void LoadSteps(uint32_t first, uint32_t second,
                                        uint8x16_t* pairs) const {
    if (second == first + 4) [[likely]] {
#pragma unroll
      for (int row = 0; row < 2 * kCount; row += 2) {
        pairs[row / 2] = vcombine_u8(vld1_u8(starts_[row] + first),
                                     vld1_u8(starts_[row + 1] + first));
      }
      return;
    }
#pragma unroll
    for (int row = 0; row < 2 * kCount; row += 2) {
      pairs[row / 2] = vreinterpretq_u8_u32(
          uint32x4_t{Word(row, first), Word(row, second), Word(row + 1, first),
                     Word(row + 1, second)});
    }
  }

 private:
  uint32_t Word(int row, uint32_t step) const {
    uint32_t word;
    std::memcpy(&word, starts_[row] + step, sizeof word);
    return word;
  }

  const uint8_t* starts_[2 * kCount];
};

// Walks over a tile's weights, and the memory that it prefetches.
struct Cursor {
  explicit Cursor(const NeonTile& tile)
      : weights(tile.weights),
        upcoming(tile.upcoming),
        prefetch_step(tile.prefetch_step) {}

  // Returns the weights of so many steps.
  const int8_t* Take(int steps) {
#pragma unroll
    for (int i = 0; i < steps; ++i, upcoming += prefetch_step)
      __builtin_prefetch(reinterpret_cast<const void*>(upcoming), 0, 2);
    return std::exchange(weights, weights + steps * kStepBytes);
  }

  const int8_t* weights;
  uintptr_t upcoming;
  const int64_t prefetch_step;
};

template <int kRows, int kVectors>
struct Sums {
  explicit Sums(const NeonTile& tile) {
#pragma unroll
    for (int i = 0; i < kRows * kVectors; ++i)
      at[i / kVectors][i % kVectors] =
          vld1q_s32(tile.first_sums + i % kVectors * 4);
  }

  void Store(int32_t* target) const {
#pragma unroll
    for (int i = 0; i < kRows * kVectors; ++i) {
      vst1q_s32(target + i / kVectors * kSumColumns + i % kVectors * 4,
                at[i / kVectors][i % kVectors]);
    }
  }

  int32x4_t at[kRows][kVectors];
};

struct Widening {
  template <int kRows, int kVectors>
  static void Sum(const NeonTile& tile) {
    const RowPairs<kRows> rows(tile);
    Sums<kRows, kVectors> sums(tile);
    Cursor cursor(tile);
#pragma nounroll
    for (const uint32_t step : tile.steps) {
      int16x8_t pairs[rows.kCount];
#pragma unroll
      for (int i = 0; i < rows.kCount; ++i)
        pairs[i] = vreinterpretq_s16_u16(vmovl_u8(rows.LoadStep(i, step)));
      const int8_t* const weights = cursor.Take(1);
#pragma unroll
      for (int v = 0; v < kVectors; v += 2) {
        // Of eight columns, the step's first two elements and its last two.
        const int16x8_t left = vreinterpretq_s16_s8(vld1q_s8(weights + 16 * v));
        const int16x8_t right =
            vreinterpretq_s16_s8(vld1q_s8(weights + 16 * v + 16));
        const int16x8_t halves[] = {vuzp1q_s16(left, right),
                                    vuzp2q_s16(left, right)};
#pragma unroll
        for (int i = 0; i < 4 * kRows; ++i) {
          const int k = i / kRows, row = i % kRows;
          const int16x8_t wide = vshrq_n_s16(
              k % 2 == 0 ? vshlq_n_s16(halves[k / 2], 8) : halves[k / 2], 8);
          const int16_t x = pairs[row / 2][row % 2 * 4 + k];
          int32x4_t* const sum = sums.at[row] + v;
          sum[0] = vmlal_n_s16(sum[0], vget_low_s16(wide), x);
          sum[1] = vmlal_high_n_s16(sum[1], wide, x);
          KeepInOrder(sum[0]);
          KeepInOrder(sum[1]);
        }
      }
    }
    sums.Store(tile.sums);
  }
};

// Calls `add(pairs, weights, steps)` for two steps at a time, and then for an
// odd one.
template <int kRows, typename Add>
[[gnu::always_inline]] inline void ForEachStepPair(const NeonTile& tile,
                                                   Add add) {
  const RowPairs<kRows> rows(tile);
  Cursor cursor(tile);
  uint8x16_t pairs[rows.kCount];
  const uint32_t* step = tile.steps.data();
  const uint32_t* const end = step + tile.steps.size() / 2 * 2;
#pragma nounroll
  for (; step != end; step += 2) {
    rows.LoadSteps(step[0], step[1], pairs);
    add(pairs, cursor.Take(2), std::integral_constant<int, 2>());
  }
  if (tile.steps.size() % 2 == 0) return;
  rows.LoadSteps(*step, *step, pairs);
  add(pairs, cursor.Take(1), std::integral_constant<int, 1>());
}

struct DotProducts {
  template <int kRows, int kVectors>
  static void Sum(const NeonTile& tile) {
    Sums<kRows, kVectors> sums(tile);
    ForEachStepPair<kRows>(
        tile, [&](const uint8x16_t* pairs, const int8_t* weights, auto steps) {
#pragma unroll
          for (int i = 0; i < steps * kVectors; ++i) {
            const int step = i / kVectors, v = i % kVectors;
            const int8x16_t columns =
                vld1q_s8(weights + step * kStepBytes + 16 * v);
#pragma unroll
            for (int row = 0; row < kRows; ++row) {
              AddLaneDots(sums.at[row][v], columns,
                          vreinterpretq_s8_u8(pairs[row / 2] ^ 128),
                          row % 2 * 2 + step);
            }
          }
        });
    sums.Store(tile.sums);
  }
};

// A vector of its sums is two rows of two columns.
struct MatrixProducts {
  // Swaps the second half of each upper row's vector with the first of the
  // lower's. That changes rows into such blocks, and back.
  template <int kRows, int kVectors>
  static void Transpose(Sums<kRows, kVectors>& sums) {
#pragma unroll
    for (int i = 0; i < kRows / 2 * kVectors; ++i) {
      int32x4_t& upper = sums.at[i / kVectors * 2][i % kVectors];
      int32x4_t& lower = sums.at[i / kVectors * 2 + 1][i % kVectors];
      const int32x4_t left =
          vcombine_s32(vget_low_s32(upper), vget_low_s32(lower));
      lower = vcombine_s32(vget_high_s32(upper), vget_high_s32(lower));
      upper = left;
    }
  }

  template <int kRows, int kVectors>
  static void Sum(const NeonTile& tile) {
    Sums<kRows, kVectors> sums(tile);
    Transpose(sums);
    ForEachStepPair<kRows>(
        tile, [&](const uint8x16_t* pairs, const int8_t* weights, auto steps) {
#pragma unroll
          for (int i = 0; i < 2 * kVectors; ++i) {
            const int v = i / 2, half = i % 2;
            const int8x16_t columns =
                steps == 2 ? vld1q_s8(weights + 16 * i)
                           : InterleaveWords(vld1q_s8(weights + 16 * v),
                                             vdupq_n_s8(0), half);
#pragma unroll
            for (int row = 0; row < kRows; row += 2)
              AddMatrixProduct(sums.at[row + half][v], pairs[row / 2], columns);
          }
        });
    Transpose(sums);
    sums.Store(tile.sums);
  }
};

// Rounds a tile up to one of a few shapes, which saves most of the code.
template <typename Method, int kFewestRows>
void SumTile(const NeonTile& tile) {
  static constexpr void (*kShapes[][2])(const NeonTile&) = {
      {Method::template Sum<kFewestRows, 2>,
       Method::template Sum<kFewestRows, 4>},
      {Method::template Sum<2, 2>, Method::template Sum<2, 4>},
      {Method::template Sum<4, 2>, Method::template Sum<4, 4>},
      {Method::template Sum<6, 2>, Method::template Sum<6, 4>}};
  kShapes[tile.rows == 1 ? 0 : (tile.rows + 1) / 2][tile.vectors > 2](tile);
}

}  // namespace

void SumByWidening(const NeonTile& tile) { SumTile<Widening, 1>(tile); }

void SumByDotProducts(const NeonTile& tile) { SumTile<DotProducts, 1>(tile); }

void SumByMatrixProducts(const NeonTile& tile) {
  SumTile<MatrixProducts, 2>(tile);
}

}  // namespace tenon::cpu
