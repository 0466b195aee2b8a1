#include "ops/cpu/quantized/code_gemm.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <numeric>

#include "ops/cpu/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/quantized/code_gemm.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_math-inl.h"
#include "ops/cpu/quantized/code_groups-inl.h"
#include "ops/cpu/quantized/code_tile-inl.h"
#if HWY_ARCH_ARM_A64
#include "ops/cpu/quantized/code_dots_neon-inl.h"
#else
#include "ops/cpu/quantized/code_dots-inl.h"
#endif

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE::code_groups {
namespace {

static_assert(kCodeGemmColumns % kTileColumns == 0);

constexpr int64_t kLookahead = 4096;  // In bytes.

// What all the tiles of a GEMM share, worked out once.
struct Layout {
  explicit Layout(const CodeGemm& gemm)
      : runs(gemm.a_format.runs()),
        run_length(gemm.a_format.run_length),
        runs_in_block(gemm.b_format.block_length / run_length),
        zeros_offset(gemm.b_format.zeros_offset()),
        codes_offset(gemm.b_format.codes_offset()),
        scale_type(gemm.b_format.scale_type),
        has_zeros(gemm.b_format.zero_points == ZeroPoints::kCodes) {}

  int64_t runs;
  int64_t run_length;
  int64_t runs_in_block;
  int64_t zeros_offset;
  int64_t codes_offset;
  ElementType scale_type;
  bool has_zeros;
};

// Every loop over the sums must be unrolled, or they would live in memory.
template <typename Dot, int kBits, int kRows>
void MultiplyTile(const Layout& layout, const Tile& tile, float* results) {
  constexpr int kSums = kRows * kVectors;
  constexpr int kWordRows = Dot::WordRows(kBits);
  // Memory is fastest in the order of its addresses, so one cursor runs ahead
  // of both groups. It is an integer, since it may leave the array.
  uintptr_t upcoming =
      reinterpret_cast<uintptr_t>(tile.group) + tile.second_group + kLookahead;
  const auto prefetch = [&](int64_t bytes) {
#pragma unroll
    for (int i = 0; i <= kSpansGroups; ++i, upcoming += bytes)
      __builtin_prefetch(reinterpret_cast<const void*>(upcoming));
  };
  FloatVector totals[kSums];
#pragma unroll
  for (FloatVector& total : totals) total = Splat(0);

  const std::byte *block = nullptr, *words = tile.group;
  int64_t at = 0, runs_left_in_block = 0;
#pragma nounroll
  for (int64_t run = 0; run < layout.runs; ++run, --runs_left_in_block) {
    if (runs_left_in_block == 0) {
      runs_left_in_block = layout.runs_in_block;
      block = words;
      prefetch(layout.codes_offset);
      words += layout.codes_offset;
    }
    const int64_t header = at;
    WordVector starts[kSums], sums[kSums];
#pragma unroll
    for (int i = 0; i < kSums; ++i) {
      starts[i] =
          hn::Set(WordTag(), Read<int32_t>(tile.rows[i / kVectors] + header +
                                           offsetof(RunHeader, sum)));
    }
    if (layout.has_zeros) {
#pragma unroll
      for (int i = 0; i < kSums; ++i) {
        const int v = i % kVectors;
        const WordVector zeros =
            LoadZeroCodes(block + tile.GroupOffset(v) + layout.zeros_offset,
                          tile.ColumnOf(v));
        starts[i] = hn::Mul(
            starts[i], hn::Sub(zeros, hn::Set(WordTag(), CodeShift(kBits))));
      }
    }
#pragma unroll
    for (int i = 0; i < kSums; ++i) sums[i] = Dot::Begin(starts, i);

    at += sizeof(RunHeader);
    const int64_t end = at + layout.run_length;
#pragma nounroll
    do {
#pragma unroll
      for (int i = 0; i < kWordRows; ++i) prefetch(kWordRowBytes);
      Dot::template Add<kBits, kRows>(tile, words, at, sums);
      at += kWordRows * 32 / kBits;
      words += kWordRows * kWordRowBytes;
    } while (at < end);

    FloatVector scales[kVectors];
#pragma unroll
    for (int v = 0; v < kVectors; ++v)
      scales[v] = LoadScales(layout.scale_type, block + tile.GroupOffset(v),
                             tile.ColumnOf(v));
#pragma unroll
    for (int i = 0; i < kSums; ++i) {
      const auto row_scale = Read<float>(tile.rows[i / kVectors] + header);
      totals[i] = hn::MulAdd(
          hn::ConvertTo(FloatTag(), Dot::End(sums, starts, i)),
          hn::Mul(scales[i % kVectors], Splat(row_scale)), totals[i]);
    }
  }
#pragma unroll
  for (int i = 0; i < kSums; ++i)
    hn::Store(totals[i], FloatTag(), results + i * kLanes);
}

// Applies all of the epilogue but a pass.
void FinishTile(const CodeGemm& gemm, int64_t row, int64_t rows, int64_t column,
                const float* results) {
  const int64_t columns = std::min(kTileColumns, gemm.columns - column);
  const Epilogue<float> epilogue = gemm.epilogue.From(row, column);
  const Activation& activation = epilogue.activation;
  for (int64_t i = 0; i < rows; ++i, results += kTileColumns) {
    float* const c = gemm.c + (row + i) * gemm.c_stride + column;
    ForEachVector(columns, [&](auto at) HWY_ATTR {
      FloatVector x = at.Load(results);
      if (epilogue.bias != nullptr) x = hn::Add(x, at.Load(epilogue.bias));
      if (epilogue.residual != nullptr)
        x = hn::Add(x,
                    at.Load(epilogue.residual + i * epilogue.residual_stride));
      if (activation.kind == Activation::Kind::kClamp)
        x = ClampKeepingNan(x, Splat(activation.min), Splat(activation.max));
      at.Store(x, c);
    });
  }
}

using Kernel = void (*)(const Layout&, const Tile&, float*);

// For one row, half a tile and a whole one. A few rows wait for memory, so one
// to spare costs them little.
template <typename Dot, int kBits>
constexpr Kernel kKernels[] = {MultiplyTile<typename Dot::ForOneRow, kBits, 1>,
                               MultiplyTile<Dot, kBits, kMostRows / 2>,
                               MultiplyTile<Dot, kBits, kMostRows>};

// A strip of rows, which stays in the first-level cache, times some columns.
void MultiplyStrip(const Kernel* kernels, const CodeGemm& gemm, int64_t row,
                   int64_t rows, int64_t begin, int64_t end) {
  const Layout layout(gemm);
  const int64_t row_bytes = gemm.a_format.row_bytes();
  const auto group_bytes = static_cast<int64_t>(gemm.b_format.group_bytes());
  const Kernel kernel = kernels[(rows > 1) + (rows > kMostRows / 2)];
  Tile tile = {};
  for (int64_t i = 0; i < kMostRows; ++i)
    tile.rows[i] = gemm.a + (row + std::min(i, rows - 1)) * row_bytes;
  for (int64_t column = begin; column < end; column += kTileColumns) {
    tile.group = gemm.b + column / kGroupColumns * group_bytes;
    tile.second_group = end - column > kGroupColumns ? group_bytes : 0;
    tile.column = column % kGroupColumns;
    HWY_ALIGN float results[kMostRows * kTileColumns];
    kernel(layout, tile, results);
    FinishTile(gemm, row, rows, column, results);
  }
  if (gemm.epilogue.activation.needs_pass()) {
    gemm.epilogue.activation.RunPass(gemm.c + row * gemm.c_stride + begin, rows,
                                     end - begin, gemm.c_stride);
  }
}

// The weights are cut into slabs that stay in the second-level cache while all
// the strips cross them.
void MultiplySlabs(const Kernel* kernels, const CodeGemm& gemm) {
  const int64_t fit = CacheBytes() / 2 / gemm.b_format.group_bytes();
  const int64_t slab =
      RoundUp(std::max<int64_t>(fit, 1) * kGroupColumns, kCodeGemmColumns);
  for (int64_t column = 0; column < gemm.columns; column += slab) {
    for (int64_t row = 0; row < gemm.rows; row += kMostRows) {
      MultiplyStrip(kernels, gemm, row,
                    std::min<int64_t>(kMostRows, gemm.rows - row), column,
                    std::min(column + slab, gemm.columns));
    }
  }
}

}  // namespace

template <typename NibbleDot, typename ByteDot>
void MultiplyCodes(const CodeGemm& gemm) {
  MultiplySlabs(
      gemm.b_format.bits == 4 ? kKernels<NibbleDot, 4> : kKernels<ByteDot, 8>,
      gemm);
}

#if HWY_ARCH_ARM_A64
// With the same runs, all three give the same bits.
constexpr CodeGemmConfig kConfig = {TENON_TARGET_NAME, TENON_TARGET_NEEDS,
                                    kLongestRoundedBlock,
                                    MultiplyCodes<WideningDot, WideningDot>};
constexpr CodeGemmConfig kDotConfig = {"dotprod", kDotProductNeeds,
                                       kLongestRoundedBlock,
                                       MultiplyCodes<LaneDot, LaneDot>};
constexpr CodeGemmConfig kI8mmConfig = {"i8mm", kI8mmNeeds,
                                        kLongestRoundedBlock,
                                        MultiplyCodes<MatrixDot, MatrixDot>};
#else
constexpr CodeGemmConfig kConfig = {TENON_TARGET_NAME, TENON_TARGET_NEEDS,
                                    PairDot::kLongestRun,
                                    MultiplyCodes<PairDot, WideDot>};
#endif

#if HWY_TARGET == HWY_AVX3
constexpr CodeGemmConfig kVnniConfig = {
    "avx512_vnni",
    CpuFeatures::Of({CpuFeature::kAvx512, CpuFeature::kAvx512Vnni}),
    kLongestRoundedBlock, MultiplyCodes<VnniDot, VnniDot>};
#elif HWY_TARGET == HWY_AVX2
constexpr CodeGemmConfig kVnniConfig = {
    "avx2_vnni", CpuFeatures::Of({CpuFeature::kAvx2, CpuFeature::kAvxVnni}),
    kLongestRoundedBlock, MultiplyCodes<VnniDot, VnniDot>};
#endif

}  // namespace tenon::cpu::HWY_NAMESPACE::code_groups
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

constexpr CodeGemmConfig kConfigs[] = {
#if HWY_TARGETS & HWY_AVX3
    N_AVX3::code_groups::kVnniConfig,
#endif
#if HWY_TARGETS & HWY_AVX2
    N_AVX2::code_groups::kVnniConfig,
#endif
#if HWY_ARCH_ARM_A64
    HWY_STATIC_NAMESPACE::code_groups::kI8mmConfig,
    HWY_STATIC_NAMESPACE::code_groups::kDotConfig,
#endif
    TENON_EACH_TARGET(code_groups::kConfig)};

std::span<const CodeGemmConfig> CodeGemmConfigs() { return kConfigs; }

const CodeGemmConfig& ChooseCodeGemmConfig() { return Choose(kConfigs); }

RowFormat CodeGemmConfig::RowFormatFor(const CodeFormat& weights) const {
  const int64_t block = std::gcd(weights.block_length, kLongestRoundedBlock);
  // The kernels multiply a run's sum by zero points that are not the middle.
  const bool is_middle = weights.zero_points == ZeroPoints::kMiddle;
  return {
      .depth = weights.depth,
      .block_length = block,
      .run_length = std::min(block, longest_run),
      .sum_factor =
          is_middle ? CodeShift(weights.bits) - (1 << (weights.bits - 1)) : -1};
}

}  // namespace tenon::cpu
#endif
