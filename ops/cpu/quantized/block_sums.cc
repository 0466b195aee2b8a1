#include "ops/cpu/quantized/block_sums.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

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
using WeightTag = hn::Repartition<int8_t, SumTag>;

// Six rows of sums, a row of weights, a factor and a product fill the
// registers.
constexpr int kRowsPerTile = 6;
constexpr int64_t kLanes = hn::MaxLanes(SumTag());
constexpr int kPanelVectors = kLanes == 16 ? 4 : 2;
constexpr int64_t kWidth = kPanelVectors * kLanes;
static_assert(kSumColumns % kWidth == 0);

struct Tile {
  const uint8_t* a;
  const int16_t* widened;
  int64_t stride;
  const int8_t* weights;
  // Memory that a later tile will read. It may lie outside any array.
  uintptr_t upcoming;
  // For each column.
  const int32_t* starts;
  int32_t* sums;
  const int16_t* widened_rows[kRowsPerTile];
};

// Hides from the compiler how an address was found, or that two are the same.
template <typename T>
HWY_INLINE const T* Opaque(const T* address) {
  asm volatile("" : "+r"(address));
  return address;
}

HWY_INLINE SumVector Word(const void* address) {
  int32_t word;
  std::memcpy(&word, address, sizeof word);
  return hn::Set(SumTag(), word);
}

// Adds the products of the group of rows at `k`, as two pairs of 16 bits.
struct WideStep {
  template <int kRows, int kVectors>
  static HWY_INLINE void Add(const Tile& tile, int64_t k,
                             SumVector (&sums)[kRows][kVectors]) {
#pragma unroll
    for (int odd = 0; odd < 2; ++odd) {
      // Loading the weights again is cheaper than the spill that keeps them.
      const int8_t* const group = Opaque(tile.weights + k * kWidth);
      hn::Vec<FactorTag> b[kVectors];
#pragma unroll
      for (int v = 0; v < kVectors; ++v) {
        const int8_t* weights = group + v * kGroupRows * kLanes;
        const auto pairs =
            hn::BitCast(FactorTag(), hn::LoadU(WeightTag(), weights));
        b[v] = hn::ShiftRight<8>(odd != 0 ? pairs : hn::ShiftLeft<8>(pairs));
      }
#pragma unroll
      for (int row = 0; row < kRows; ++row) {
        const auto a = hn::BitCast(FactorTag(),
                                   Word(tile.widened_rows[row] + k + 2 * odd));
#pragma unroll
        for (int v = 0; v < kVectors; ++v) {
          sums[row][v] =
              hn::Add(sums[row][v], hn::WidenMulPairwiseAdd(SumTag(), a, b[v]));
#if HWY_ARCH_X86
          // Otherwise the two halves' additions are regrouped, and the sums
          // spill.
          asm("" : "+v"(sums[row][v].raw));
#endif
        }
      }
    }
  }
};

#if HWY_TARGET == HWY_AVX3
// Highway has this instruction only in a target that asks much else of the CPU.
struct VnniStep {
  template <int kRows, int kVectors>
  static HWY_INLINE void Add(const Tile& tile, int64_t k,
                             SumVector (&sums)[kRows][kVectors]) {
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      const SumVector a = Word(tile.a + row * tile.stride + k);
#pragma unroll
      for (int v = 0; v < kVectors; ++v) {
        const auto b = hn::LoadU(
            WeightTag(), tile.weights + k * kWidth + v * kGroupRows * kLanes);
        asm("vpdpbusd %2, %1, %0"
            : "+v"(sums[row][v].raw)
            : "v"(a.raw), "v"(b.raw));
      }
    }
  }
};
#endif

template <typename Step, int kRows, int kVectors>
void SumTile(const Tile& given) {
  Tile tile = given;
#pragma unroll
  for (int row = 0; row < kRows; ++row)
    tile.widened_rows[row] = Opaque(tile.widened + row * tile.stride);
  SumVector sums[kRows][kVectors];
#pragma unroll
  for (int i = 0; i < kRows * kVectors; ++i)
    sums[i / kVectors][i % kVectors] =
        hn::LoadU(SumTag(), tile.starts + i % kVectors * kLanes);
#pragma nounroll
  for (int64_t k = 0; k < tile.stride; k += kGroupRows) {
    __builtin_prefetch(
        reinterpret_cast<const void*>(tile.upcoming + k * kLanes), 0, 2);
    Step::Add(tile, k, sums);
  }
#pragma unroll
  for (int i = 0; i < kRows * kVectors; ++i) {
    hn::StoreU(sums[i / kVectors][i % kVectors], SumTag(),
               tile.sums + i / kVectors * kSumColumns + i % kVectors * kLanes);
  }
}

template <typename Step, int... kIndex>
constexpr auto MakeTileTable(std::integer_sequence<int, kIndex...>) {
  return std::array{&SumTile<Step, kIndex / kPanelVectors + 1,
                             kIndex % kPanelVectors + 1>...};
}

template <typename Step>
constexpr auto kTiles = MakeTileTable<Step>(
    std::make_integer_sequence<int, kRowsPerTile * kPanelVectors>());

// sums[i][j] -= rows[i] * columns[j], for a whole panel.
void SubtractProducts(const int32_t* rows, int64_t count,
                      const int32_t* columns, int32_t* sums) {
  const SumTag tag;
  for (int64_t i = 0; i < count; ++i, sums += kSumColumns) {
    for (int64_t j = 0; j < kWidth; j += kLanes) {
      const SumVector product =
          hn::Mul(hn::Set(tag, rows[i]), hn::LoadU(tag, columns + j));
      hn::StoreU(hn::Sub(hn::LoadU(tag, sums + j), product), tag, sums + j);
    }
  }
}

// The sum of (a - p) * (b - q) is that of a * b, less p times that of b, less q
// times that of a - p.
template <typename Step>
void SumPanel(const ByteRows& a, const PackedWeights& b, int64_t columns,
              int32_t* sums) {
  int32_t column_sums[kWidth], starts[kWidth];
  std::memcpy(column_sums, b.data, sizeof column_sums);
  const uint32_t shared = a.share_zero_point ? a.zero_points[0] : 0;
  for (int64_t j = 0; j < kWidth; ++j)
    starts[j] = static_cast<int32_t>(-shared * column_sums[j]);

  const auto& tiles = kTiles<Step>;
  const int64_t strips = CeilDiv(a.rows, kRowsPerTile);
  const auto next_panel =
      reinterpret_cast<uintptr_t>(b.data) + ColumnBytes(a.depth) * kWidth;
  for (int64_t strip = 0, row = 0; strip < strips; ++strip) {
    const int64_t rows = a.rows / strips + (strip < a.rows % strips ? 1 : 0);
    tiles[(rows - 1) * kPanelVectors + CeilDiv(columns, kLanes) - 1](
        {.a = a.data + row * a.stride,
         .widened = a.widened + row * a.stride,
         .stride = a.stride,
         .weights = b.data + sizeof column_sums,
         .upcoming = next_panel + strip % kPanelVectors * a.stride * kLanes,
         .starts = starts,
         .sums = sums + row * kSumColumns});
    row += rows;
  }

  if (!a.share_zero_point)
    SubtractProducts(a.zero_points, a.rows, column_sums, sums);
  if (a.totals == nullptr) return;
  int32_t zero_points[kWidth] = {};
  for (int64_t j = 0; j < columns; ++j)
    zero_points[j] = static_cast<int32_t>(b.zero_points[j]) - b.shift();
  SubtractProducts(a.totals, a.rows, zero_points, sums);
}

// Each group becomes its even bytes and then its odd ones.
void Widen(const uint8_t* __restrict bytes, int64_t count,
           int16_t* __restrict widened) {
  for (int64_t k = 0; k < count; k += kGroupRows) {
    uint32_t group;
    std::memcpy(&group, bytes + k, sizeof group);
    const uint32_t pairs[] = {group & 0x00ff00ff, group >> 8 & 0x00ff00ff};
    std::memcpy(widened + k, &pairs[0], sizeof group);
    std::memcpy(widened + k + 2, &pairs[1], sizeof group);
  }
}

}  // namespace

template <typename Step>
void PrepareEachRow(const ByteRows& a) {
  if constexpr (std::is_same_v<Step, WideStep>)
    Widen(a.data, a.rows * a.stride, a.widened);
  for (int64_t row = 0; a.totals != nullptr && row < a.rows; ++row) {
    uint32_t total = -a.depth * a.zero_points[a.share_zero_point ? 0 : row];
    for (int64_t k = 0; k < a.stride; ++k) total += a.data[row * a.stride + k];
    a.totals[row] = static_cast<int32_t>(total);
  }
}

// A panel stays in the cache while all the rows pass it.
template <typename Step>
void SumPanels(const ByteRows& a, const PackedWeights& b, int64_t columns,
               int32_t* sums) {
  for (int64_t j = 0; j < columns; j += kWidth)
    SumPanel<Step>(a, b.From(j * ColumnBytes(a.depth), j),
                   std::min(kWidth, columns - j), sums + j);
}

constexpr IntegerGemmConfig kConfig = {TENON_TARGET_NAME, TENON_TARGET_NEEDS,
                                       kWidth, PrepareEachRow<WideStep>,
                                       SumPanels<WideStep>};

#if HWY_TARGET == HWY_AVX3
constexpr IntegerGemmConfig kVnniConfig = {
    "avx512_vnni",
    CpuFeatures::Of({CpuFeature::kAvx512, CpuFeature::kAvx512Vnni}), kWidth,
    PrepareEachRow<VnniStep>, SumPanels<VnniStep>};
#endif

void SumChannels(const DepthwiseBlock& block, const WindowSpan& span,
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
      for (const Tap& tap : span.taps) {
        const int64_t pixel = tap.pixel + window * span.step;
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

constexpr IntegerGemmConfig kConfigs[] = {
#if HWY_TARGETS & HWY_AVX3
    N_AVX3::kVnniConfig,
#endif
    TENON_EACH_TARGET(kConfig)};

std::span<const IntegerGemmConfig> IntegerGemmConfigs() { return kConfigs; }

const IntegerGemmConfig& ChooseIntegerGemmConfig() { return Choose(kConfigs); }

void SumDepthwise(const DepthwiseBlock& block, const WindowSpan& span,
                  int32_t* sums) {
  TENON_DISPATCH(SumChannels)(block, span, sums);
}

}  // namespace tenon::cpu
#endif
