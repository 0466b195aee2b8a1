// Decides whether a convolution takes Winograd's road, and cuts it into tiles
// and blocks of tiles.
//
// A tile is four outputs along a line, or four by four. Its inputs and the
// filters are taken to some points, multiplied there, and interpolated. That
// takes half to a quarter of the multiplications.
//
// A window may have one more axis, ahead of those that are tiled, as 3x3x3 and
// 5x5 do. Its taps are layers, which are summed as further channels would be,
// and each of its outputs is an image of its own.

#ifndef TENON_OPS_CPU_CONV_WINOGRAD_PLAN_H_
#define TENON_OPS_CPU_CONV_WINOGRAD_PLAN_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "ops/cpu/conv/window.h"

namespace tenon::cpu {

inline constexpr int kTileOutputs = 4;
inline constexpr int kMostWinogradTaps = 17;

// With a dilation, as many neighbouring tiles are interleaved.
struct TileAxis : WindowAxis {
  // Of a tile's first output. The others follow at the dilation.
  int64_t Start(int64_t tile) const {
    return tile / dilation * dilation * kTileOutputs + tile % dilation;
  }

  int64_t tiles = 1;
};

// The parts that a window's axes play. One that is missing has an extent of 1.
struct WinogradAxes {
  // Nothing if no extents of the images would give these filters a plan.
  static std::optional<WinogradAxes> Of(const Window& window, int64_t channels,
                                        int64_t filters);

  WindowAxis deep;
  WindowAxis down;
  WindowAxis across;
};

struct WinogradPlan {
  // Nothing where the direct convolution is as fast.
  static std::optional<WinogradPlan> For(const Window& window, int64_t channels,
                                         int64_t filters);

  // One thread's scratch space holds these arrays of floats, in this order, and
  // then the table of rows. A plane has the values of one point.
  int64_t zero_elements() const { return layer_stride(); }
  int64_t input_plane() const;
  int64_t product_plane() const;
  int64_t filter_plane() const;
  uint64_t thread_bytes() const;

  // In a plane, a tile has each layer's channels so far apart.
  int64_t layer_stride() const;
  int64_t tile_stride() const { return deep.kernel * layer_stride(); }

  // The layers of an image that lie on the input are [first, end). The first is
  // the input's image `source`, and the others follow at the dilation.
  struct Layers {
    int64_t first;
    int64_t end;
    int64_t source;
  };
  Layers LayersOf(int64_t image) const;

  int64_t tiles() const { return images * down.tiles * across.tiles; }
  // The tiles after a block's last that its later runs read.
  int64_t extra_tiles() const { return (runs - 1) * across.dilation; }
  int64_t planes() const { return is_square ? points * points : points; }
  // Those for which the filters are transformed at once.
  int64_t filter_planes() const { return is_square ? 2 * points : points; }

  int64_t images;
  WindowAxis deep;
  TileAxis down;
  TileAxis across;
  int64_t channels;
  int64_t filters;
  bool is_square;
  int64_t points;
  // A kernel of over five taps is cut into runs of four, the last of up to
  // five. Each run then reads the next tile's inputs.
  int64_t runs;
  int64_t block_tiles;
  int64_t block_channels;
};

}  // namespace tenon::cpu

#endif  // TENON_OPS_CPU_CONV_WINOGRAD_PLAN_H_
