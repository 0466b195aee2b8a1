#include "ops/cpu/quantized/block_sums.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

#include "ops/cpu/dispatch.h"
#include "ops/cpu/quantized/neon_dot.h"
#include "ops/cpu/quantized/neon_sums.h"
#include "ops/cpu/quantized/scaling.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/quantized/block_sums.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_math-inl.h"
#include "ops/cpu/quantized/byte_vectors-inl.h"
#include "ops/cpu/quantized/centred_strips-inl.h"
#include "ops/cpu/quantized/microkernel-inl.h"
#include "ops/cpu/quantized/requantizer-inl.h"
#include "ops/cpu/quantized/vnni-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

constexpr int64_t kStepBytes = kPanelWidth * kStepLength;
static_assert(kSumColumns % kPanelWidth == 0);

// What becomes of the sums, other than by StoreSums.
enum class Finish : uint8_t { kNone, kBytes, kFloats };

// What the tiles of up to kSumColumns columns share.
struct Columns {
  Requantizer requantizer;
  // The sum of (a - p) * (b - q) is that of a * b, less p times that of b, less
  // q times that of a - p. Centred rows have no second term.
  int32_t starts[kSumColumns];  // The bias, and the second term of a shared p.
  int32_t weight_sums[kSumColumns];
  int32_t zero_points[kSumColumns];
  const ByteRows* a;
  int64_t count;
  const IntegerOutput* output;
  Finish finish;
  int64_t prefetch_step;
};

// A strip times a panel.
struct Tile {
  int64_t row;
  int64_t column;
  const int8_t* weights;
  // Memory that a later tile will read. It may lie outside any array.
  uintptr_t upcoming;
  // Its rows are kSumColumns apart.
  int32_t* sums;
};

// Hides from the compiler that two addresses are the same.
template <typename T>
HWY_INLINE const T* Opaque(const T* address) {
  asm volatile("" : "+r"(address));
  return address;
}

HWY_INLINE SumVector LoadWeights(const int8_t* step, int vector) {
  constexpr hn::RebindToSigned<ByteTag> kTag;
  return hn::BitCast(SumTag(), hn::LoadU(kTag, step + vector * kByteLanes));
}

template <int kRows, int kVectors>
struct TileSums {
  HWY_INLINE TileSums(const Columns& columns, const Tile& tile) {
    ForEach([&](int /*row*/, int v, SumVector& sum) HWY_ATTR {
      sum = hn::LoadU(SumTag(), columns.starts + tile.column + v * kSumLanes);
    });
    if (const int32_t* totals = columns.a->totals)
      Subtract(totals + tile.row, columns.zero_points + tile.column);
  }

  template <typename Visit>
  HWY_INLINE void ForEach(Visit visit) {
#pragma unroll
    for (int i = 0; i < kRows * kVectors; ++i)
      visit(i / kVectors, i % kVectors, sums[i / kVectors][i % kVectors]);
  }

  // Takes away an outer product.
  HWY_INLINE void Subtract(const int32_t* rows, const int32_t* columns) {
    ForEach([&](int row, int v, SumVector& sum) HWY_ATTR {
      sum = hn::Sub(sum, hn::Mul(hn::Set(SumTag(), rows[row]),
                                 hn::LoadU(SumTag(), columns + v * kSumLanes)));
    });
  }

  HWY_INLINE void Correct(const CentredStrip& strip) {
    ForEach([&](int row, int /*v*/, SumVector& sum) HWY_ATTR {
      sum = hn::Add(sum, BroadcastWord(strip.corrections + row));
    });
  }

  HWY_INLINE void Store(int32_t* target) {
    ForEach([&](int row, int v, SumVector& sum) HWY_ATTR {
      hn::StoreU(sum, SumTag(), target + row * kSumColumns + v * kSumLanes);
    });
  }

  SumVector sums[kRows][kVectors];
};

template <int kRows, int kVectors>
HWY_INLINE void MultiplyWidened(const Columns& columns, const Tile& tile,
                                CentredStrip& strip) {
  TileSums<kRows, kVectors> sums(columns, tile);
  sums.Correct(strip);
  const int8_t* weights = tile.weights;
  uintptr_t upcoming = tile.upcoming;
  const int64_t prefetch_step = columns.prefetch_step;
  const StripWords *a = strip.words(), *const end = a + 2 * strip.steps;
#pragma nounroll
  for (; a != end; a += 2, weights += kStepBytes, upcoming += prefetch_step) {
    Prefetch(upcoming);
#pragma unroll
    for (int odd = 0; odd < 2; ++odd) {
      // Loading the weights again is cheaper than the spill that keeps them.
      const int8_t* const step = Opaque(weights);
      sums.ForEach([&](int row, int v, SumVector& sum) HWY_ATTR {
        sum = hn::Add(
            sum, PairProducts(a[odd].rows + row,
                              EvenOrOddBytes(LoadWeights(step, v), odd != 0)));
        Pin(sum);
      });
    }
  }
  sums.Store(tile.sums);
}

// The registers hold a run's 16-bit sums, and the memory those of 32 bits.
template <int kRows, int kVectors>
HWY_INLINE void MultiplyRuns(const Columns& columns, const Tile& tile,
                             CentredStrip& strip) {
  TileSums<kRows, kVectors> sums(columns, tile);
  if (strip.outlier_count > 0) sums.Correct(strip);
  int32_t* const totals = tile.sums;
  sums.Store(totals);
  const int8_t* weights = tile.weights;
  uintptr_t upcoming = tile.upcoming;
  const int64_t prefetch_step = columns.prefetch_step;
  const StripWords* a = strip.words();
  for (const Run& run : std::span(strip.runs(), strip.run_count)) {
    sums.ForEach([&](int row, int /*v*/, SumVector& sum)
                     HWY_ATTR { sum = BroadcastWord(run.starts + row); });
    const StripWords* const end = a + run.steps;
#pragma nounroll
    do {
      Prefetch(upcoming);
      sums.ForEach([&](int row, int v, SumVector& sum) HWY_ATTR {
        const PairVector products = hn::SatWidenMulPairwiseAdd(
            PairTag(), hn::BitCast(ByteTag(), LoadWeights(weights, v)),
            hn::BitCast(hn::RebindToSigned<ByteTag>(),
                        BroadcastWord(a->rows + row)));
        sum = hn::BitCast(SumTag(),
                          hn::Add(hn::BitCast(PairTag(), sum), products));
        Pin(sum);
      });
      weights += kStepBytes, upcoming += prefetch_step;
    } while (++a != end);
    sums.ForEach([&](int row, int v, SumVector& sum) HWY_ATTR {
      int32_t* const total = totals + row * kSumColumns + v * kSumLanes;
      const SumVector wide = hn::WidenMulPairwiseAdd(
          SumTag(), hn::BitCast(PairTag(), sum), hn::Set(PairTag(), 1));
      hn::StoreU(hn::Add(hn::LoadU(SumTag(), total), wide), SumTag(), total);
    });
  }
  weights = tile.weights;
  for (const Outlier& each : std::span(strip.outliers(), strip.outlier_count)) {
    const int8_t* const step = weights + each.step * kStepBytes;
    int32_t* total = totals + each.row * kSumColumns;
#pragma unroll
    for (int v = 0; v < kVectors; ++v, total += kSumLanes) {
      const SumVector b = LoadWeights(step, v);
      const SumVector products =
          hn::Add(PairProducts(each.even, EvenOrOddBytes(b, false)),
                  PairProducts(each.odd, EvenOrOddBytes(b, true)));
      hn::StoreU(hn::Add(hn::LoadU(SumTag(), total), products), SumTag(),
                 total);
    }
  }
}

// What each kind of kernel says of itself, unless it differs.
struct KernelTraits {
  // As in IntegerGemmConfig.
  [[maybe_unused]] static constexpr bool kIsDirect = true;
  static constexpr bool kPairsSteps = false;
  // Whether its tiles finish the sums in registers, where they can.
  static constexpr bool kFinishes = false;
  // What a direct kernel takes from each byte of a row.
  static constexpr int32_t kRowShift = 0;
};

#if !HWY_ARCH_ARM_A64
struct CentredKernel : KernelTraits {
  static constexpr bool kIsDirect = false;

  template <int kRows, int kVectors>
  static HWY_INLINE void Multiply(const Columns& columns, const Tile& tile) {
    CentredStrip& strip = StripAt(*columns.a, tile.row);
    if constexpr (kHasRuns) {
      if (strip.run_count > 0)
        return MultiplyRuns<kRows, kVectors>(columns, tile, strip);
    }
    MultiplyWidened<kRows, kVectors>(columns, tile, strip);
  }
};
#endif

#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
template <int kRows, int kVectors>
HWY_INLINE void StoreAsBytes(const Columns& columns, const Tile& tile,
                             const TileSums<kRows, kVectors>& sums) {
  ByteVector bytes[kRows];
#pragma unroll
  for (int row = 0; row < kRows; ++row)
    bytes[row] = columns.requantizer.InBlocks(sums.sums[row], tile.column);
  const int64_t stride = columns.output->stride;
  const int64_t count = std::min(kPanelWidth, columns.count - tile.column);
  auto* const target = reinterpret_cast<uint8_t*>(columns.output->data) +
                       tile.row * stride + tile.column;
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    StoreBytes<kVectors * kSumLanes>(InVectorOrder(bytes[row]),
                                     target + row * stride, count);
  }
}

// As StoreSums, for whole vectors and without the activation's own pass.
template <int kRows, int kVectors>
HWY_INLINE void StoreAsFloats(const Columns& columns, const Tile& tile,
                              const TileSums<kRows, kVectors>& sums) {
  const IntegerOutput& output = *columns.output;
  const Epilogue<float> epilogue = output.epilogue->From(tile.row, tile.column);
  FloatVector values[kRows][kVectors];
  const auto change = [&](auto function) HWY_ATTR {
#pragma unroll
    for (int i = 0; i < kRows * kVectors; ++i) {
      function(i / kVectors, WholeVector{i % kVectors * kSumLanes},
               values[i / kVectors][i % kVectors]);
    }
  };
  change([&](int row, WholeVector at, FloatVector& x) HWY_ATTR {
    x = hn::MulAdd(
        hn::ConvertTo(FloatTag(), sums.sums[row][at.index / kSumLanes]),
        at.Load(output.column_scales + tile.column),
        epilogue.bias != nullptr ? at.Load(epilogue.bias) : Splat(0));
  });
  if (epilogue.residual != nullptr) {
    change([&](int row, WholeVector at, FloatVector& x) HWY_ATTR {
      x = hn::Add(x,
                  at.Load(epilogue.residual + row * epilogue.residual_stride));
    });
  }
  if (epilogue.activation.kind == Activation::Kind::kClamp) {
    change([&](int /*row*/, WholeVector /*at*/, FloatVector& x) HWY_ATTR {
      x = ClampKeepingNan(x, Splat(epilogue.activation.min),
                          Splat(epilogue.activation.max));
    });
  }
  const int64_t stride = output.stride;
  float* const target =
      reinterpret_cast<float*>(output.data) + tile.row * stride + tile.column;
  change([&](int row, WholeVector at, FloatVector& x)
             HWY_ATTR { at.Store(x, target + row * stride); });
}

struct VnniKernel : KernelTraits {
  static constexpr bool kFinishes = true;

  template <int kRows, int kVectors>
  static HWY_INLINE void Multiply(const Columns& columns, const Tile& tile) {
    const ByteRows& a = *columns.a;
    TileSums<kRows, kVectors> sums(columns, tile);
    if (!a.share_zero_point)
      sums.Subtract(a.zero_points + tile.row,
                    columns.weight_sums + tile.column);
    const uint8_t* starts[kRows];
    std::copy_n(&a.starts[tile.row], kRows, starts);
    const int8_t* weights = tile.weights;
    uintptr_t upcoming = tile.upcoming;
    const int64_t prefetch_step = columns.prefetch_step;
#pragma nounroll
    for (const uint32_t offset : a.steps) {
      Prefetch(upcoming);
      sums.ForEach([&](int row, int v, SumVector& sum) HWY_ATTR {
        AddQuadProducts(BroadcastWord(starts[row] + offset),
                        LoadWeights(weights, v), sum);
      });
      weights += kStepBytes, upcoming += prefetch_step;
    }
    if (columns.finish == Finish::kBytes)
      return StoreAsBytes(columns, tile, sums);
    // The other tiles are too rare to be worth the code.
    if constexpr (kRows == kStripRows && kVectors == kPanelVectors) {
      if (columns.finish == Finish::kFloats)
        return StoreAsFloats(columns, tile, sums);
    }
    sums.Store(tile.sums);
  }
};
#endif

#if HWY_ARCH_ARM_A64
struct WideningKernel : KernelTraits {
  static constexpr auto kSum = SumByWidening;
};

struct DotKernel : KernelTraits {
  static constexpr int32_t kRowShift = 128;
  static constexpr auto kSum = SumByDotProducts;
};

struct I8mmKernel : KernelTraits {
  static constexpr bool kPairsSteps = true;
  static constexpr auto kSum = SumByMatrixProducts;
};

// Takes an outer product from a tile's sums in memory.
void Subtract(const int32_t* rows, const int32_t* columns,
              const NeonTile& tile) {
  for (int64_t row = 0; row < tile.rows; ++row) {
    const SumVector factor = hn::Set(SumTag(), rows[row]);
    for (int64_t j = 0; j < tile.vectors * kSumLanes; j += kSumLanes) {
      int32_t* const sum = tile.sums + row * kSumColumns + j;
      hn::StoreU(hn::NegMulAdd(factor, hn::LoadU(SumTag(), columns + j),
                               hn::LoadU(SumTag(), sum)),
                 SumTag(), sum);
    }
  }
}

// The tiles from `tile` down to row `end`.
template <typename Kernel>
void MultiplyTiles(int64_t rows, int64_t vectors, const Columns& columns,
                   Tile tile, int64_t end) {
  static_assert(kPanelWidth == kNeonPanelWidth);
  const ByteRows& a = *columns.a;
  NeonTile neon = {.rows = rows,
                   .vectors = vectors,
                   .steps = a.steps,
                   .weights = tile.weights,
                   .first_sums = columns.starts + tile.column,
                   .sums = tile.sums,
                   .upcoming = tile.upcoming,
                   .prefetch_step = columns.prefetch_step};
  for (int64_t row = tile.row; row < end; row += rows) {
    neon.starts = &a.starts[row];
    Kernel::kSum(neon);
    if (a.totals != nullptr)
      Subtract(a.totals + row, columns.zero_points + tile.column, neon);
    if (!a.share_zero_point)
      Subtract(a.zero_points + row, columns.weight_sums + tile.column, neon);
    neon.sums += rows * kSumColumns;
    neon.upcoming += std::ssize(a.steps) * columns.prefetch_step;
  }
}
#else
// The tiles from `tile` down to row `end`.
template <typename Kernel, int kRows, int kVectors>
void MultiplyStrips(const Columns& columns, Tile tile, int64_t end) {
  const int64_t prefetched =
      std::ssize(columns.a->steps) * columns.prefetch_step;
  do {
    Kernel::template Multiply<kRows, kVectors>(columns, tile);
    tile.row += kRows;
    tile.sums += kRows * kSumColumns;
    tile.upcoming += prefetched;
  } while (kRows == kStripRows && tile.row < end);
}

template <typename Kernel, int... kIndex>
constexpr auto MakeTileTable(std::integer_sequence<int, kIndex...>) {
  return std::array{&MultiplyStrips<Kernel, kIndex / kPanelVectors + 1,
                                    kIndex % kPanelVectors + 1>...};
}

template <typename Kernel>
HWY_INLINE void MultiplyTiles(int64_t rows, int64_t vectors,
                              const Columns& columns, Tile tile, int64_t end) {
  static constexpr auto kTiles = MakeTileTable<Kernel>(
      std::make_integer_sequence<int, kStripRows * kPanelVectors>());
  kTiles[(rows - 1) * kPanelVectors + vectors - 1](columns, tile, end);
}
#endif

// `shared_zero_point` is what the products' rows have in common of theirs.
void PrepareColumns(const PackedWeights& b, const IntegerOutput& output,
                    int32_t shared_zero_point, bool finishes,
                    Columns& columns) {
  const ByteRows& a = *columns.a;
  const int64_t count = columns.count;
  for (int64_t j = 0; j < count; j += kPanelWidth) {
    std::memcpy(columns.weight_sums + j,
                b.data + j * ColumnBytes(std::ssize(a.steps)),
                kPanelWidth * sizeof(int32_t));
  }
  const SumTag tag;
  const SumVector shared = hn::Set(tag, shared_zero_point);
  ForEachVector(count, [&](auto at) HWY_ATTR {
    const SumVector bias =
        output.bias != nullptr ? at.Load(output.bias) : hn::Zero(tag);
    hn::StoreU(hn::Sub(bias, hn::Mul(shared, at.Load(columns.weight_sums))),
               tag, columns.starts + at.index);
    hn::StoreU(hn::Sub(hn::ConvertInRangeTo(tag, at.Load(b.zero_points)),
                       hn::Set(tag, b.shift())),
               tag, columns.zero_points + at.index);
  });
  columns.output = &output;
  const bool stores_floats = finishes && output.type == ElementType::kFloat32 &&
                             count % kPanelWidth == 0;
  columns.finish = columns.requantizer.Prepare(output, count) ? Finish::kBytes
                   : stores_floats                            ? Finish::kFloats
                                                              : Finish::kNone;
}

// Adds the sums of the row that the others have lost to where theirs start.
[[maybe_unused]] void AddTypicalRow(const PackedWeights& b, Columns& columns) {
  CentredStrip& typical = TypicalRow(*columns.a);
  if (typical.steps == 0) return;
  // The weights' zero points are taken from whole rows.
  ByteRows a = *columns.a;
  a.totals = nullptr;
  const ByteRows* const rows = std::exchange(columns.a, &a);
  for (int64_t j = 0; j < columns.count; j += kPanelWidth) {
    const int8_t* const weights =
        b.data + j * ColumnBytes(typical.steps) + kStepBytes;
    MultiplyWidened<1, kPanelVectors>(
        columns,
        {0, j, weights, reinterpret_cast<uintptr_t>(weights),
         columns.starts + j},
        typical);
  }
  columns.a = rows;
}

// Does for the rows [first, end) what their tiles have left undone.
void FinishRows(const Columns& columns, bool tiles_finish, int32_t* sums,
                int64_t first, int64_t end) {
  const IntegerOutput& output = *columns.output;
  if (columns.finish == Finish::kBytes) {
    if (!tiles_finish)
      columns.requantizer.StoreRows(sums, end - first, columns.count, output,
                                    first);
    return;
  }
  const int64_t stored = columns.finish == Finish::kFloats
                             ? (end - first) / kStripRows * kStripRows
                             : 0;
  if (stored > 0 && output.epilogue->activation.needs_pass()) {
    output.epilogue->activation.RunPass(
        reinterpret_cast<float*>(output.data) + first * output.stride, stored,
        columns.count, output.stride);
  }
  if (first + stored == end) return;
  StoreSums(sums + stored * kSumColumns, end - first - stored, columns.count,
            output.From(first + stored, 0));
}

template <typename Kernel>
void MultiplyBlock(const ByteRows& a, const PackedWeights& b, int64_t count,
                   const IntegerOutput& output) {
  // So many rows of sums stay in the L1 cache beside a panel.
  constexpr int64_t kSumRows = 8 * kStripRows;
  HWY_ALIGN int32_t sums[kSumRows * kSumColumns];
  Columns columns;
  std::fill_n(columns.starts, kSumColumns, 0);
  columns.a = &a;
  columns.count = count;
  const bool has_shared = Kernel::kIsDirect && a.share_zero_point;
  PrepareColumns(b, output,
                 (has_shared ? a.zero_points[0] : 0) - Kernel::kRowShift,
                 Kernel::kFinishes, columns);

  // Between them, the tiles fetch the next columns' weights at an even pace.
  const int64_t rows = std::ssize(a.starts), steps = std::ssize(a.steps);
  const int64_t column_bytes = ColumnBytes(steps);
  uintptr_t upcoming =
      reinterpret_cast<uintptr_t>(b.data) + count * column_bytes;
  columns.prefetch_step =
      std::min<int64_t>(64, CeilDiv(kStepBytes, CeilDiv(rows, kStripRows)));

  if constexpr (!Kernel::kIsDirect) AddTypicalRow(b, columns);

  for (int64_t first = 0; first < rows; first += kSumRows) {
    const int64_t end = std::min(rows, first + kSumRows);
    for (int64_t j = 0; j < count; j += kPanelWidth) {
      const int64_t vectors =
          CeilDiv(std::min(kPanelWidth, count - j), kSumLanes);
      const int8_t* const weights =
          b.data + j * column_bytes + kPanelWidth * sizeof(int32_t);
      for (int64_t row = first; row < end;) {
        const int64_t height = std::min<int64_t>(kStripRows, end - row);
        const int64_t strips = (end - row) / height;
        MultiplyTiles<Kernel>(
            height, vectors, columns,
            {row, j, weights, upcoming, sums + (row - first) * kSumColumns + j},
            row + strips * height);
        row += strips * height;
        upcoming += strips * steps * columns.prefetch_step;
      }
    }
    FinishRows(columns, Kernel::kFinishes, sums, first, end);
  }
}

void SumRows(const ByteRows& a) {
  constexpr hn::Repartition<uint64_t, ByteTag> kTotals;
  const int64_t length = a.segment_length;
  for (size_t row = 0; row < a.starts.size(); ++row) {
    auto total = hn::Zero(kTotals);
    for (const uint32_t offset : a.segments) {
      const uint8_t* const bytes = a.starts[row] + offset;
      int64_t k = 0;
      for (; k + kByteLanes <= length; k += kByteLanes)
        total = hn::Add(total, hn::SumsOf8(hn::LoadU(ByteTag(), bytes + k)));
      if (k == length) continue;
      total = hn::Add(total,
                      hn::SumsOf8(hn::LoadN(ByteTag(), bytes + k, length - k)));
    }
    a.totals[row] =
        static_cast<int32_t>(hn::ReduceSum(kTotals, total) -
                             a.segments.size() * length *
                                 a.zero_points[a.share_zero_point ? 0 : row]);
  }
}

template <typename Kernel>
uint64_t PreparedBytes(int64_t rows, int64_t steps) {
  return Kernel::kIsDirect ? 0 : CentredBytes(rows, steps);
}

template <typename Kernel>
void PrepareRows(const ByteRows& a, int64_t columns) {
  if (a.totals != nullptr) SumRows(a);
  if constexpr (!Kernel::kIsDirect) CentreRows(a, columns);
}

template <typename Kernel>
constexpr IntegerGemmConfig ConfigOf(std::string_view name, CpuFeatures needs) {
  return {name,
          needs,
          kPanelWidth,
          Kernel::kIsDirect,
          Kernel::kPairsSteps,
          PreparedBytes<Kernel>,
          PrepareRows<Kernel>,
          MultiplyBlock<Kernel>};
}

}  // namespace

#if HWY_ARCH_ARM_A64
constexpr IntegerGemmConfig kI8mmConfig =
    ConfigOf<I8mmKernel>("i8mm", kI8mmNeeds);
constexpr IntegerGemmConfig kDotConfig =
    ConfigOf<DotKernel>("dotprod", kDotProductNeeds);
using PlainKernel = WideningKernel;
#else
using PlainKernel = CentredKernel;
#endif

constexpr IntegerGemmConfig kConfig =
    ConfigOf<PlainKernel>(TENON_TARGET_NAME, TENON_TARGET_NEEDS);

#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
constexpr IntegerGemmConfig kVnniConfig = ConfigOf<VnniKernel>(
    HWY_TARGET == HWY_AVX3 ? "avx512_vnni" : "avx2_vnni", kVnniNeeds);
#endif

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

constexpr IntegerGemmConfig kConfigs[] = {
#if HWY_TARGETS & HWY_AVX3
    N_AVX3::kVnniConfig,
#endif
#if HWY_TARGETS & HWY_AVX2
    N_AVX2::kVnniConfig,
#endif
#if HWY_ARCH_ARM_A64
    HWY_STATIC_NAMESPACE::kI8mmConfig, HWY_STATIC_NAMESPACE::kDotConfig,
#endif
    TENON_EACH_TARGET(kConfig)};

std::span<const IntegerGemmConfig> IntegerGemmConfigs() { return kConfigs; }

const IntegerGemmConfig& ChooseIntegerGemmConfig() { return Choose(kConfigs); }

}  // namespace tenon::cpu
#endif
