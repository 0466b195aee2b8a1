// Along one axis, with the halves of the usual form moved to the end:
//
//   m = (d0 - d2, d1 + d2, d2 - d1, d1 - d3) * (g0, g0 + g1 + g2, g0 - g1 + g2,
//   g2) 2 y = (2 m0 + m1 + m2, m1 - m2 - 2 m3)
//
// Inputs and filters are transformed as *pairs* of channels in 16 bits: first
// the even bytes of each step, and then the odd ones.

#include "ops/cpu/quantized/winograd_sums.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "ops/cpu/dispatch.h"
#include "runtime/base/shape.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/quantized/winograd_sums.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/quantized/byte_vectors-inl.h"
#include "ops/cpu/quantized/microkernel-inl.h"
#include "ops/cpu/quantized/requantizer-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

// The arrays in the scratch space, of 32-bit words.
struct Layout {
  Layout(int64_t tiles, int64_t channels)
      : tiles(tiles),
        pairs(channels / 2),
        // A row's last vector may overrun it. Odd numbers of cache lines keep
        // the points in different sets of the cache.
        input_point((CeilDiv(tiles * pairs + kSumLanes, 16) | 1) * 16),
        filter_point((CeilDiv(pairs * kPanelWidth, 16) | 1) * 16),
        filters(kTilePoints * input_point),
        products(filters + kTilePoints * filter_point),
        sums(products + tiles * kTilePoints * kPanelWidth),
        end(sums + 4 * tiles * kSumColumns) {}

  int64_t tiles;
  int64_t pairs;
  int64_t input_point;
  int64_t filter_point;
  // After the inputs, as [point][tile][pair], start
  int64_t filters;   // [point][pair][column],
  int64_t products;  // [tile][point][column],
  int64_t sums;      // and [line][tile][pixel][column].
  int64_t end;
};

HWY_INLINE void StorePairs(PairVector pairs, int32_t* target) {
  hn::StoreU(hn::BitCast(SumTag(), pairs), SumTag(), target);
}

HWY_INLINE std::array<PairVector, 4> InputPoints(PairVector d0, PairVector d1,
                                                 PairVector d2, PairVector d3) {
  return {hn::Sub(d0, d2), hn::Add(d1, d2), hn::Sub(d2, d1), hn::Sub(d1, d3)};
}

HWY_INLINE std::array<PairVector, 4> FilterPoints(PairVector g0, PairVector g1,
                                                  PairVector g2) {
  const PairVector ends = hn::Add(g0, g2);
  return {g0, hn::Add(ends, g1), hn::Sub(ends, g1), g2};
}

HWY_INLINE std::array<SumVector, 2> Outputs(SumVector m0, SumVector m1,
                                            SumVector m2, SumVector m3) {
  return {hn::Add(hn::Add(m0, m0), hn::Add(m1, m2)),
          hn::Sub(hn::Sub(m1, m2), hn::Add(m3, m3))};
}

template <bool kOdd>
HWY_INLINE void TransformPixels(const TileBlock& block, const uint8_t* start,
                                int64_t point_stride, int32_t* target) {
  std::array<PairVector, 4> lines[4];
#pragma unroll
  for (int y = 0; y < 4; ++y) {
    const auto pixel = [&](int x) HWY_ATTR {
      return EvenOrOddBytes(
          hn::LoadU(ByteTag(), start + block.pixels[4 * y + x]), kOdd);
    };
    lines[y] = InputPoints(pixel(0), pixel(1), pixel(2), pixel(3));
  }
#pragma unroll
  for (int x = 0; x < 4; ++x) {
    auto points =
        InputPoints(lines[0][x], lines[1][x], lines[2][x], lines[3][x]);
    // In every other point the zero points cancel.
    if (x == 1)
      points[1] = hn::Sub(points[1], hn::Set(PairTag(), 4 * block.zero_point));
#pragma unroll
    for (int y = 0; y < 4; ++y)
      StorePairs(points[y], target + (4 * y + x) * point_stride);
  }
}

// In the order of the memory, so that what overruns is overwritten.
void TransformInputs(const TileBlock block, const Layout layout,
                     int32_t* inputs) {
  const int64_t steps = block.channels / kStepLength;
  for (const uint8_t* start : block.starts) {
    for (int64_t i = 0; i < steps; i += kSumLanes)
      TransformPixels<false>(block, start + i * kStepLength, layout.input_point,
                             inputs + i);
    for (int64_t i = 0; i < steps; i += kSumLanes)
      TransformPixels<true>(block, start + i * kStepLength, layout.input_point,
                            inputs + steps + i);
    inputs += layout.pairs;
  }
}

void TransformPanel(const PackedWeights& panel, int64_t columns,
                    const Layout layout, int32_t* filters) {
  // Unsigned like the weights, and in both halves of a lane.
  int32_t zero_points[kPanelWidth] = {};
  for (int64_t j = 0; j < columns; ++j) {
    zero_points[j] = 0x10001 * (static_cast<int32_t>(panel.zero_points[j]) +
                                128 - panel.shift());
  }
  const int64_t steps = layout.pairs / 2,
                step_bytes = kPanelWidth * kStepLength;
  const auto* const weights =
      reinterpret_cast<const uint8_t*>(panel.data) + step_bytes;
  for (int64_t word = 0; word < steps * kPanelWidth; word += kSumLanes) {
    const PairVector zero = hn::BitCast(
        PairTag(), hn::LoadU(SumTag(), zero_points + word % kPanelWidth));
#pragma unroll
    for (int odd = 0; odd < 2; ++odd) {
      std::array<PairVector, 4> lines[3];
#pragma unroll
      for (int y = 0; y < 3; ++y) {
        const auto tap = [&](int x) HWY_ATTR {
          const uint8_t* const bytes =
              weights + (3 * y + x) * steps * step_bytes + word * kStepLength;
          return hn::Sub(EvenOrOddBytes(hn::LoadU(ByteTag(), bytes), odd != 0),
                         zero);
        };
        lines[y] = FilterPoints(tap(0), tap(1), tap(2));
      }
      int32_t* const target = filters + odd * steps * kPanelWidth + word;
#pragma unroll
      for (int x = 0; x < 4; ++x) {
        const auto points = FilterPoints(lines[0][x], lines[1][x], lines[2][x]);
#pragma unroll
        for (int y = 0; y < 4; ++y)
          StorePairs(points[y], target + (4 * y + x) * layout.filter_point);
      }
    }
  }
}

// One point of a strip of tiles, times a panel.
template <int kRows>
void MultiplyPoint(const int32_t* inputs, const int32_t* filters, int64_t pairs,
                   uintptr_t upcoming, int64_t prefetch_step,
                   int32_t* products) {
  SumVector sums[kRows * kPanelVectors];
  std::fill_n(sums, kRows * kPanelVectors, hn::Zero(SumTag()));
#pragma nounroll
  for (const int32_t* end = inputs + pairs; inputs != end; ++inputs) {
    Prefetch(upcoming);
#pragma unroll
    for (int i = 0; i < kRows * kPanelVectors; ++i) {
      const SumVector weights =
          hn::LoadU(SumTag(), filters + i % kPanelVectors * kSumLanes);
      sums[i] =
          hn::Add(sums[i], PairProducts(inputs + i / kPanelVectors * pairs,
                                        hn::BitCast(PairTag(), weights)));
      Pin(sums[i]);
    }
    filters += kPanelWidth, upcoming += prefetch_step;
  }
#pragma unroll
  for (int i = 0; i < kRows * kPanelVectors; ++i) {
    hn::StoreU(sums[i], SumTag(),
               products + i / kPanelVectors * kTilePoints * kPanelWidth +
                   i % kPanelVectors * kSumLanes);
  }
}

// Meanwhile it fetches the weights at `upcoming`, which may lie outside any
// array.
void MultiplyPoints(const Layout& layout, uintptr_t upcoming,
                    int32_t* scratch) {
  constexpr std::array kKernels = {MultiplyPoint<1>, MultiplyPoint<2>,
                                   MultiplyPoint<3>, MultiplyPoint<4>,
                                   MultiplyPoint<5>, MultiplyPoint<6>};
  static_assert(kKernels.size() == kStripRows);
  const int64_t strips = CeilDiv(layout.tiles, kStripRows);
  // A pair has two weights in each of nine taps.
  const int64_t prefetch_step = CeilDiv(18 * kPanelWidth, kTilePoints * strips);
  for (int64_t point = 0; point < kTilePoints; ++point) {
    for (int64_t strip = 0, tile = 0; strip < strips; ++strip) {
      const int64_t rows =
          layout.tiles / strips + (strip < layout.tiles % strips ? 1 : 0);
      kKernels[rows - 1](
          scratch + point * layout.input_point + tile * layout.pairs,
          scratch + layout.filters + point * layout.filter_point, layout.pairs,
          upcoming, prefetch_step,
          scratch + layout.products +
              (tile * kTilePoints + point) * kPanelWidth);
      tile += rows;
      upcoming += layout.pairs * prefetch_step;
    }
  }
}

void TransformProducts(const int32_t* products, int64_t tiles,
                       const int32_t* bias, int32_t* sums) {
  const SumTag tag;
  for (int64_t tile = 0; tile < tiles; ++tile) {
    for (int64_t j = 0; j < kPanelWidth; j += kSumLanes) {
      std::array<SumVector, 2> lines[4];
#pragma unroll
      for (int y = 0; y < 4; ++y) {
        const auto point = [&](int x) HWY_ATTR {
          return hn::LoadU(tag, products + (4 * y + x) * kPanelWidth + j);
        };
        lines[y] = Outputs(point(0), point(1), point(2), point(3));
      }
#pragma unroll
      for (int x = 0; x < 2; ++x) {
        const auto outputs =
            Outputs(lines[0][x], lines[1][x], lines[2][x], lines[3][x]);
        for (int y = 0; y < 2; ++y) {
          hn::StoreU(
              hn::Add(hn::ShiftRight<2>(outputs[y]), hn::LoadU(tag, bias + j)),
              tag, sums + (2 * (y * tiles + tile) + x) * kSumColumns + j);
        }
      }
    }
    products += kTilePoints * kPanelWidth;
  }
}

// Leaves out the pixels that overhang an image.
void StoreTiles(const TileBlock& block, int32_t* sums, int64_t columns,
                const IntegerOutput& output) {
  Requantizer requantizer;
  const bool is_usual = requantizer.Prepare(output, columns);
  const int64_t tiles = std::ssize(block.starts);
  const int64_t across = CeilDiv(block.width, 2),
                down = CeilDiv(block.height, 2);
  for (int64_t done = 0; done < tiles;) {
    const int64_t tile = block.first_tile + done, line = tile / across;
    const int64_t count = std::min(tiles - done, across - tile % across);
    const int64_t x = tile % across * 2, top = line % down * 2;
    const int64_t pixels = std::min(2 * count, block.width - x);
    for (int64_t y = 0; y < std::min<int64_t>(2, block.height - top); ++y) {
      int32_t* const rows = sums + 2 * (y * tiles + done) * kSumColumns;
      const int64_t first =
          (line / down * block.height + top + y) * block.width + x;
      is_usual ? requantizer.StoreRows(rows, pixels, columns, output, first)
               : StoreSums(rows, pixels, columns, output.From(first, 0));
    }
    done += count;
  }
}

}  // namespace

uint64_t ScratchBytes(int64_t tiles, int64_t channels) {
  return Layout(tiles, channels).end * sizeof(int32_t);
}

void ConvolveBlock(const TileBlock& block, const PackedWeights& filters,
                   int64_t columns, const IntegerOutput& output,
                   int32_t* scratch) {
  const Layout layout(std::ssize(block.starts), block.channels);
  const int64_t column_bytes = ColumnBytes(9 * block.channels / kStepLength);
  TransformInputs(block, layout, scratch);
  for (int64_t first = 0; first < columns; first += kSumColumns) {
    const int64_t count = std::min(kSumColumns, columns - first);
    int32_t bias[kSumColumns] = {};
    if (output.bias != nullptr) std::copy_n(output.bias + first, count, bias);
    for (int64_t j = 0; j < count; j += kPanelWidth) {
      const PackedWeights panel =
          filters.From((first + j) * column_bytes, first + j);
      TransformPanel(panel, std::min(kPanelWidth, count - j), layout,
                     scratch + layout.filters);
      MultiplyPoints(
          layout,
          reinterpret_cast<uintptr_t>(panel.data) + kPanelWidth * column_bytes,
          scratch);
      TransformProducts(scratch + layout.products, layout.tiles, bias + j,
                        scratch + layout.sums + j);
    }
    StoreTiles(block, scratch + layout.sums, count, output.From(0, first));
  }
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

uint64_t WinogradScratchBytes(int64_t tiles, int64_t channels) {
  return TENON_DISPATCH(ScratchBytes)(tiles, channels);
}

void ConvolveTiles(const TileBlock& block, const PackedWeights& filters,
                   int64_t columns, const IntegerOutput& output,
                   std::byte* scratch) {
  TENON_DISPATCH(ConvolveBlock)(block, filters, columns, output,
                                reinterpret_cast<int32_t*>(scratch));
}

}  // namespace tenon::cpu
#endif
