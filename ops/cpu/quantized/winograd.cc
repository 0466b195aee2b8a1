#include "ops/cpu/quantized/winograd.h"

#include <algorithm>
#include <span>

#include "ops/cpu/features.h"
#include "ops/cpu/gemm/partition.h"
#include "ops/cpu/quantized/winograd_sums.h"
#include "runtime/device.h"

namespace tenon::cpu {
namespace {

// Each block transforms the filters anew, which takes as long as a tile or two.
constexpr int64_t kLeastTiles = 3 * kStripRows;
constexpr int64_t kMostTiles = 8 * kStripRows;

Window TilesOf(Window window) {
  for (WindowAxis& axis : window.axes) {
    axis.output = CeilDiv(axis.output, 2);
    axis.kernel = 4;
    axis.stride = 2;
  }
  return window;
}

// The transformed inputs take half of the cache.
int64_t TilesOfBlock(int64_t channels) {
  const int64_t tile_bytes = kTilePoints * channels * sizeof(int16_t);
  return std::clamp<int64_t>(
      CacheBytes() / 2 / tile_bytes / kStripRows * kStripRows, kLeastTiles,
      kMostTiles);
}

}  // namespace

bool IntegerWinograd::Suits(const Window& window, const WeightLayout& layout) {
  const auto is_plain = [](const WindowAxis& axis) {
    return axis.kernel == 3 && axis.stride == 1 && axis.dilation == 1;
  };
  const int64_t channels = layout.run_length;
  if (layout.config->is_direct || window.axes.size() != 2 ||
      !std::ranges::all_of(window.axes, is_plain) ||
      channels % kStepLength != 0 || channels < 16 ||
      channels > kMostWinogradChannels)
    return false;
  // There must be enough tiles, and on average three of their four pixels.
  const int64_t tiles = TilesOf(window).output_pixels();
  return window.images * tiles >= 12 && window.output_pixels() >= 3 * tiles;
}

IntegerWinograd::IntegerWinograd(const Window& window,
                                 const WeightLayout& layout)
    : window_(window),
      layout_(layout),
      tiles_(TilesOf(window)),
      block_tiles_(TilesOfBlock(layout.run_length)),
      windows_(tiles_, layout.matrices * layout.run_length,
               {.windows = block_tiles_, .overread = kSumColumns}) {}

uint64_t IntegerWinograd::ThreadBytes() const {
  return windows_.scratch_bytes() +
         RoundUp(WinogradScratchBytes(block_tiles_, layout_.run_length),
                 kAlignment);
}

void IntegerWinograd::Run(ByteArray input, int32_t zero_point,
                          const PackedWeights& filters,
                          const IntegerOutput& output, std::byte* scratch,
                          ThreadPool& pool) const {
  uint32_t pixels[kTilePoints];
  for (int i = 0; i < kTilePoints; ++i) pixels[i] = windows_.TapOffset(i);
  const auto convolve = [&](const ProductPart& part, int thread) {
    std::byte* const own = scratch + thread * ThreadBytes();
    const uint8_t* starts[kMostTiles];
    for (int64_t tile = part.row, end = tile + part.rows; tile < end;) {
      const int64_t share =
          CeilDiv(end - tile, CeilDiv(end - tile, block_tiles_));
      const int64_t count =
          windows_.Read(input, zero_point, tile, std::span(starts, share), own);
      const TileBlock block = {
          std::span(starts, count),  pixels, layout_.run_length,
          zero_point + input.flip(), tile,   window_.axes[0].output,
          window_.axes[1].output};
      for (int64_t group = 0; group < layout_.matrices; ++group) {
        for (int64_t i = 0; group > 0 && i < count; ++i)
          starts[i] += layout_.run_length;
        const int64_t column = group * layout_.columns + part.column;
        const int64_t offset = group * layout_.matrix_bytes() +
                               part.column * ColumnBytes(layout_.steps());
        ConvolveTiles(block, filters.From(offset, column), part.columns,
                      output.From(0, column), own + windows_.scratch_bytes());
      }
      tile += count;
    }
  };
  ForEachPart({1, tiles_.images * tiles_.output_pixels(), layout_.columns,
               2 * kTilePoints * layout_.matrices * layout_.run_length},
              layout_.config->panel_width, pool, convolve);
}

}  // namespace tenon::cpu
