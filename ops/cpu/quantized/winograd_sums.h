// The one-thread kernel under 3x3 convolutions of 8-bit integers by Winograd's
// method. A *tile* of 2x2 outputs takes 16 multiplications instead of 36, of
// 16-bit integers, and the sums are exact. It serves CPUs without VNNI.

#ifndef TENON_OPS_CPU_QUANTIZED_WINOGRAD_SUMS_H_
#define TENON_OPS_CPU_QUANTIZED_WINOGRAD_SUMS_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/cpu/quantized/block_sums.h"
#include "ops/cpu/quantized/scaling.h"

namespace tenon::cpu {

inline constexpr int kTilePoints = 16;

// The method finds four times each sum, which must fit in 32 bits.
inline constexpr int64_t kMostWinogradChannels =
    INT32_MAX / (4 * 9 * 255 * 255);

struct TileBlock {
  // Where each tile's 4x4 unsigned pixels start, and their offsets from there.
  // Up to kSumColumns bytes after each are read.
  std::span<const uint8_t* const> starts;
  std::span<const uint32_t, kTilePoints> pixels;
  int64_t channels;  // Whole steps.
  int32_t zero_point;
  // Tiles are numbered like pixels, in output images of these extents.
  int64_t first_tile;
  int64_t height;
  int64_t width;
};

uint64_t WinogradScratchBytes(int64_t tiles, int64_t channels);

// `filters` are packed as for the direct method, and start on a panel. The
// output's rows are the pixels of all images. `scratch` starts on a multiple of
// kAlignment.
void ConvolveTiles(const TileBlock& block, const PackedWeights& filters,
                   int64_t columns, const IntegerOutput& output,
                   std::byte* scratch);

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_QUANTIZED_WINOGRAD_SUMS_H_
