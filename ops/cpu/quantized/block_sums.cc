#include "ops/cpu/quantized/block_sums.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "ops/cpu/dispatch.h"
#include "ops/cpu/quantized/scaling.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/quantized/block_sums.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

using SumTag = hn::RebindToSigned<FloatTag>;
using SumVector = hn::Vec<SumTag>;
using FactorTag = hn::Repartition<int16_t, SumTag>;
using WeightTag = hn::Rebind<int8_t, FactorTag>;

// Twelve sums, two vectors of weights, a pair of factors and their product fill
// sixteen registers.
constexpr int kRowsPerTile = 6;
constexpr int64_t kLanes = hn::MaxLanes(SumTag());
constexpr int64_t kWidth = 2 * kLanes;
static_assert(kSumColumns % kWidth == 0);

struct Tile {
  const int16_t* a;
  int64_t depth;
  const int32_t* totals;
  const int8_t* panel;
  // For each column, the zero point of the packed weights, negated.
  const int32_t* offsets;
  int32_t* sums;
};

// The sum of a * (b - zero_point) is that of a * b, less the zero point times
// that of a.
template <int kRows>
void SumTile(const Tile& tile) {
  const SumTag tag;
  SumVector left[kRows], right[kRows];
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    const SumVector total = hn::Set(tag, tile.totals[row]);
    left[row] = hn::Mul(total, hn::LoadU(tag, tile.offsets));
    right[row] = hn::Mul(total, hn::LoadU(tag, tile.offsets + kLanes));
  }
  for (int64_t k = 0; k < tile.depth; k += 2) {
    const int8_t* b = tile.panel + k * kWidth;
    const auto b_left = hn::PromoteTo(FactorTag(), hn::LoadU(WeightTag(), b));
    const auto b_right =
        hn::PromoteTo(FactorTag(), hn::LoadU(WeightTag(), b + kWidth));
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      int32_t pair;
      std::memcpy(&pair, tile.a + row * tile.depth + k, sizeof pair);
      const auto a = hn::BitCast(FactorTag(), hn::Set(tag, pair));
      left[row] = hn::Add(left[row], hn::WidenMulPairwiseAdd(tag, a, b_left));
      right[row] =
          hn::Add(right[row], hn::WidenMulPairwiseAdd(tag, a, b_right));
    }
  }
  int32_t* sums = tile.sums;
#pragma unroll
  for (int row = 0; row < kRows; ++row, sums += kSumColumns) {
    hn::StoreU(left[row], tag, sums);
    hn::StoreU(right[row], tag, sums + kLanes);
  }
}

}  // namespace

int64_t PanelWidth() { return kWidth; }

void SumEachRow(const CenteredRows& a, int32_t* totals) {
  for (int64_t row = 0; row < a.rows; ++row) {
    uint32_t total = 0;
    for (int64_t k = 0; k < a.depth; ++k) total += a.data[row * a.depth + k];
    totals[row] = static_cast<int32_t>(total);
  }
}

// A panel stays in the cache while all the rows pass it.
void SumPanels(const CenteredRows& a, const int32_t* totals,
               const PackedWeights& b, int64_t columns, int32_t* sums) {
  static constexpr void (*kTiles[kRowsPerTile])(const Tile&) = {
      SumTile<1>, SumTile<2>, SumTile<3>, SumTile<4>, SumTile<5>, SumTile<6>};
  for (int64_t column = 0; column < columns; column += kWidth) {
    int32_t offsets[kWidth] = {};
    for (int64_t i = 0; i < std::min(kWidth, columns - column); ++i) {
      offsets[i] = b.shift() - static_cast<int32_t>(b.zero_points[column + i]);
    }
    for (int64_t row = 0; row < a.rows; row += kRowsPerTile) {
      kTiles[std::min<int64_t>(kRowsPerTile, a.rows - row) - 1](
          {.a = a.data + row * a.depth,
           .depth = a.depth,
           .totals = totals + row,
           .panel = b.data + column * a.depth,
           .offsets = offsets,
           .sums = sums + row * kSumColumns + column});
    }
  }
}

void SumChannels(const DepthwiseBlock& block, const Stretch& stretch,
                 int32_t* sums) {
  const SumTag tag;
  const int64_t stride = block.all_channels;
  const SumVector flip = hn::Set(tag, block.input.flip());
  const SumVector x_zero = hn::Add(flip, hn::Set(tag, block.input_zero_point));
  ForEachVector(block.channels, [&](auto at) HWY_ATTR {
    const SumVector w_zero =
        hn::Sub(hn::ConvertInRangeTo(tag, at.Load(block.weights.zero_points)),
                hn::Set(tag, block.weights.shift()));
    for (int64_t window = 0; window < block.windows; ++window) {
      SumVector sum = hn::Zero(tag);
      for (const Tap& tap : stretch.taps) {
        const int64_t pixel = tap.pixel + window * stretch.step;
        const SumVector x =
            hn::PromoteTo(tag, at.Load(block.input.data + pixel * stride));
        const SumVector w = hn::PromoteTo(
            tag, at.Load(block.weights.data + tap.index * stride));
        sum = hn::Add(sum, hn::Mul(hn::Sub(hn::Xor(x, flip), x_zero),
                                   hn::Sub(w, w_zero)));
      }
      at.Store(sum, sums + window * kSumColumns);
    }
  });
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

int64_t IntegerPanelWidth() { return TENON_DISPATCH(PanelWidth)(); }

void SumRows(const CenteredRows& a, int32_t* totals) {
  TENON_DISPATCH(SumEachRow)(a, totals);
}

void SumProducts(const CenteredRows& a, const int32_t* totals,
                 const PackedWeights& b, int64_t columns, int32_t* sums) {
  TENON_DISPATCH(SumPanels)(a, totals, b, columns, sums);
}

void SumDepthwise(const DepthwiseBlock& block, const Stretch& stretch,
                  int32_t* sums) {
  TENON_DISPATCH(SumChannels)(block, stretch, sums);
}

}  // namespace tenon::cpu
#endif
