#include "ops/cpu/conv/winograd.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "ops/cpu/conv/lookahead.h"
#include "ops/cpu/dispatch.h"
#include "ops/cpu/gemm/block_product.h"
#include "runtime/base/shape.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/conv/winograd.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/conv/winograd_points-inl.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"
#include "ops/cpu/elementwise/vector_math-inl.h"
#include "ops/cpu/gemm/microkernel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

using microkernel::kLanes;
using microkernel::kPanelWidth;

template <int kCount, typename Make>
HWY_INLINE Vectors<kCount> Gather(Make make) {
  Vectors<kCount> vectors;
#pragma unroll
  for (int i = 0; i < kCount; ++i) vectors[i] = make(i);
  return vectors;
}

// Some tiles, in one thread's scratch space.
template <bool kSquare, int kPoints>
class Block {
 public:
  Block(const WinogradPlan& plan, const ConvOperands<float>& operands,
        int64_t first, int64_t tiles, std::byte* scratch)
      : plan_(plan),
        operands_(operands),
        first_(first),
        tiles_(tiles),
        input_plane_(plan.input_plane()),
        product_plane_(plan.product_plane()),
        filter_plane_(plan.filter_plane()),
        layer_stride_(plan.layer_stride()),
        zeros_(reinterpret_cast<float*>(scratch)),
        inputs_(zeros_ + plan.zero_elements()),
        products_(inputs_ + plan.planes() * input_plane_),
        filters_(products_ + plan.planes() * product_plane_),
        rows_(reinterpret_cast<const float**>(filters_ + plan.filter_planes() *
                                                             filter_plane_)) {}

  // Computes the filters in [begin, end).
  void Convolve(int64_t begin, int64_t end) const {
    std::fill_n(zeros_, plan_.channels, 0);
    for (Place place = PlaceOf(0); place.tile < tiles_ + plan_.extra_tiles();
         Advance(place)) {
      for (int64_t layer = 0; layer < plan_.deep.kernel; ++layer)
        TransformInputs(place, layer);
    }
#pragma nounroll
    for (int64_t tile = 0; tile < tiles_; ++tile) {
#pragma clang loop vectorize(disable) unroll(disable)
      for (int64_t run = 0; run < plan_.runs; ++run)
        rows_[tile * plan_.runs + run] =
            inputs_ + (tile + run * plan_.across.dilation) * plan_.deep.kernel *
                          layer_stride_;
    }
    for (Slice slice = SliceAt(begin, 0, 0); slice.filter < end;) {
      const Slice next = After(slice);
      MultiplySlice(slice, LookaheadFor(slice, next));
      if (next.filter != slice.filter) {
        for (Place place = PlaceOf(0); place.tile < tiles_; Advance(place))
          TransformProducts(place, slice);
      }
      slice = next;
    }
  }

 private:
  using Points = WinogradPoints<kPoints>;
  static constexpr int kInputRows = kSquare ? kPoints : 1;
  static constexpr int kOutputRows = kSquare ? kTileOutputs : 1;

  // Some channels of one layer of one panel of filters.
  struct Slice {
    bool is_first() const { return layer == 0 && channel == 0; }

    int64_t filter;
    // In whole vectors.
    int64_t width;
    int64_t layer;
    int64_t channel;
    int64_t channels;
  };

  Slice SliceAt(int64_t filter, int64_t layer, int64_t channel) const {
    return {filter,
            std::min(kPanelWidth, RoundUp(plan_.filters, kLanes) - filter),
            layer, channel,
            std::min(plan_.block_channels, plan_.channels - channel)};
  }

  Slice After(const Slice& slice) const {
    if (slice.channel + slice.channels < plan_.channels)
      return SliceAt(slice.filter, slice.layer, slice.channel + slice.channels);
    if (slice.layer + 1 < plan_.deep.kernel)
      return SliceAt(slice.filter, slice.layer + 1, 0);
    return SliceAt(slice.filter + kPanelWidth, 0, 0);
  }

  struct Place {
    // Within the block, and within its line.
    int64_t tile;
    int64_t along;
    // Among those that a dilation interleaves.
    int64_t phase;
    // Of the tile's first output.
    int64_t image;
    int64_t y;
    int64_t x;
    WinogradPlan::Layers layers;
  };

  HWY_NOINLINE Place PlaceOf(int64_t tile) const {
    const int64_t line = (first_ + tile) / plan_.across.tiles,
                  along = (first_ + tile) % plan_.across.tiles;
    const int64_t row = line % plan_.down.tiles;
    return {tile,
            along,
            along % plan_.across.dilation,
            line / plan_.down.tiles,
            kSquare ? plan_.down.Start(row) : row,
            plan_.across.Start(along),
            plan_.LayersOf(line / plan_.down.tiles)};
  }

  // Without the divisions of PlaceOf, which would take as long as a narrow
  // tile.
  void Advance(Place& place) const {
    ++place.tile;
    ++place.x;
    if (++place.along == plan_.across.tiles) {
      place = PlaceOf(place.tile);
    } else if (++place.phase == plan_.across.dilation) {
      place.phase = 0;
      place.x += (kTileOutputs - 1) * plan_.across.dilation;
    }
  }

  HWY_NOINLINE void TransformInputs(const Place& place, int64_t layer) const {
    const TileAxis &down = plan_.down, &across = plan_.across;
    const int64_t channels = plan_.channels, plane = input_plane_;
    const auto [first, end, source] = place.layers;
    const int64_t image = source + (layer - first) * plan_.deep.dilation;
    const float* pixels[kInputRows][kPoints];
#pragma nounroll
    for (int i = 0; i < kInputRows; ++i) {
      const int64_t y = place.y + i * down.dilation - down.pad_begin;
      const bool has_line =
          layer >= first && layer < end && y >= 0 && y < down.input;
      for (int j = 0; j < kPoints; ++j) {
        const int64_t x = place.x + j * across.dilation - across.pad_begin;
        const int64_t pixel = (image * down.input + y) * across.input + x;
        pixels[i][j] = has_line && x >= 0 && x < across.input
                           ? operands_.input + pixel * channels
                           : zeros_;
      }
    }
    float* const target =
        inputs_ + (place.tile * plan_.deep.kernel + layer) * layer_stride_;
    for (int64_t next = 0; next < channels; next += kLanes) {
      // The last vector may overlap the one before it.
      const WholeVector at = {std::min(next, channels - kLanes)};
      Vectors<kPoints> lines[kInputRows];
#pragma unroll
      for (int i = 0; i < kInputRows; ++i)
        lines[i] = Points::OfInputs(Gather<kPoints>(
            [&](int j) HWY_ATTR { return at.Load(pixels[i][j]); }));
#pragma unroll
      for (int j = 0; j < kPoints; ++j) {
        auto column =
            Gather<kInputRows>([&](int i) HWY_ATTR { return lines[i][j]; });
        if constexpr (kSquare) column = Points::OfInputs(column);
#pragma unroll
        for (int i = 0; i < kInputRows; ++i)
          at.Store(column[i], target + (i * kPoints + j) * plane);
      }
    }
  }

  // The weights of a slice's first tap. Those of the others follow at
  // TapStride.
  const float* Weights(const Slice& slice) const {
    const int64_t taps = plan_.down.kernel * plan_.across.kernel;
    return operands_.packed_filters +
           slice.filter * plan_.deep.kernel * taps * plan_.channels +
           (slice.layer * taps * plan_.channels + slice.channel) * slice.width;
  }
  int64_t TapStride(const Slice& slice) const {
    return plan_.channels * slice.width;
  }

  static HWY_INLINE void StoreAtPoints(const Points::Taps& taps, float* target,
                                       int64_t plane) {
#pragma unroll
    for (int pair = 0; pair < kPoints / 2; ++pair) {
      const Vectors<2> values = Points::OfTaps(taps, pair);
      hn::Store(values[0], FloatTag(), target + 2 * pair * plane);
      hn::Store(values[1], FloatTag(), target + (2 * pair + 1) * plane);
    }
  }

  // Fills the planes of two rows of points.
  HWY_NOINLINE void TransformSquares(const Slice slice, int pair) const {
    const float* const weights = Weights(slice);
    const int64_t stride = TapStride(slice),
                  size = slice.channels * slice.width;
    float* const target = filters_;
    const int64_t plane = filter_plane_;
    for (WholeVector at = {0}; at.index < size; at.index += kLanes) {
      typename Points::Taps rows[2];
#pragma unroll
      for (int j = 0; j < 3; ++j) {
        const Vectors<2> values =
            Points::OfTaps(Gather<3>([&](int i) HWY_ATTR {
                             return at.Load(weights + (3 * i + j) * stride);
                           }),
                           pair);
        rows[0][j] = values[0];
        rows[1][j] = values[1];
      }
      StoreAtPoints(rows[0], target + at.index, plane);
      StoreAtPoints(rows[1], target + kPoints * plane + at.index, plane);
    }
  }

  HWY_NOINLINE void TransformRun(const Slice slice, int64_t run) const {
    const int64_t stride = TapStride(slice),
                  size = slice.channels * slice.width;
    const float* const weights = Weights(slice) + run * kTileOutputs * stride;
    const int64_t taps = run + 1 < plan_.runs
                             ? kTileOutputs
                             : plan_.across.kernel - run * kTileOutputs;
    float* const target = filters_ + run * size;
    const int64_t plane = filter_plane_;
    for (WholeVector at = {0}; at.index < size; at.index += kLanes) {
      const auto tap = [&](int i) HWY_ATTR {
        return i < taps ? at.Load(weights + i * stride) : Splat(0);
      };
      StoreAtPoints(Gather<Points::kTaps>(tap), target + at.index, plane);
    }
  }

  // What the work after this slice will read and write.
  Lookahead LookaheadFor(const Slice& slice, const Slice& next) const {
    Lookahead lookahead;
    if (next.filter < plan_.filters) {
#pragma nounroll
      for (int64_t tap = 0; tap < plan_.down.kernel * plan_.across.kernel;
           ++tap)
        lookahead.Add(Weights(next), tap * TapStride(next),
                      next.channels * next.width);
    }
    if (!kSquare && slice.filter == 0 && slice.is_first()) {
      const Place place = PlaceOf(0);
      const int64_t pixels = tiles_ * kTileOutputs,
                    line = place.image * plan_.down.output + place.y;
      const int64_t output =
          (line * plan_.across.output + place.x) * plan_.filters;
      // Of the last layer, since earlier lines have read the others.
      const auto [first, end, source] = place.layers;
      const int64_t image = source + (end - 1 - first) * plan_.deep.dilation;
      const int64_t input =
          (image * plan_.down.input + place.y) * plan_.across.input + place.x +
          plan_.across.pad_end;
      lookahead.Add(operands_.epilogue.residual, output,
                    pixels * plan_.filters);
      lookahead.Add(operands_.output, output, pixels * plan_.filters);
      lookahead.Add(operands_.input, (input + pixels) * plan_.channels,
                    pixels * plan_.channels);
    }
    lookahead.Pace(plan_.planes() * CeilDiv(tiles_, kTileRows));
    return lookahead;
  }

  void MultiplySlice(const Slice& slice, Lookahead lookahead) const {
    if constexpr (kSquare) {
      for (int pair = 0; pair < kPoints / 2; ++pair) {
        TransformSquares(slice, pair);
        MultiplyPlanes(slice, 2 * pair * kPoints, lookahead);
      }
    } else {
      for (int64_t run = 0; run < plan_.runs; ++run) TransformRun(slice, run);
      MultiplyPlanes(slice, 0, lookahead);
    }
  }

  HWY_NOINLINE void MultiplyPlanes(const Slice& slice, int64_t first_plane,
                                   Lookahead& lookahead) const {
    microkernel::Tile tile = {.a_stride = plan_.runs,
                              .runs = plan_.runs,
                              .run_length = slice.channels,
                              .c_stride = slice.width,
                              .columns = slice.width,
                              .alpha = 1,
                              .addend_stride = slice.width};
    const int64_t slots =
        CeilDiv(plan_.runs * slice.channels, microkernel::kStepsPerPrefetch);
    const int64_t strips = CeilDiv(tiles_, kTileRows);
    const int64_t shortest = tiles_ / strips, longer_strips = tiles_ % strips;
    for (int64_t i = 0; i < plan_.filter_planes(); ++i) {
      tile.a = rows_;
      tile.a_offset = (first_plane + i) * input_plane_ +
                      slice.layer * layer_stride_ + slice.channel;
      tile.b = filters_ + i * filter_plane_;
      tile.c = products_ + (first_plane + i) * product_plane_;
      for (int64_t strip = 0; strip < strips; ++strip) {
        const int64_t rows = shortest + (strip < longer_strips ? 1 : 0);
        tile.addend = slice.is_first() ? nullptr : tile.c;
        // A stream with nothing to fetch stays on what is in the cache anyway.
        auto& [upcoming, idle] = tile.upcoming;
        upcoming = idle = {reinterpret_cast<uintptr_t>(tile.b), 0};
        lookahead.Step(slots, upcoming.address, upcoming.step_bytes);
        microkernel::MultiplyAnyTile(rows, tile);
        tile.a += rows * plan_.runs;
        tile.c += rows * slice.width;
      }
    }
  }

  HWY_NOINLINE void TransformProducts(const Place& place,
                                      const Slice slice) const {
    constexpr int kOutputs = kOutputRows * kTileOutputs;
    HWY_ALIGN float sums[kOutputs][kPanelWidth];
    const float* const source = products_ + place.tile * slice.width;
    const int64_t plane = product_plane_;
    for (WholeVector at = {0}; at.index < slice.width; at.index += kLanes) {
      Vectors<kTileOutputs> lines[kInputRows];
#pragma unroll
      for (int i = 0; i < kInputRows; ++i) {
        lines[i] = Points::OfProducts(Gather<kPoints>([&](int j) HWY_ATTR {
          return at.Load(source + (i * kPoints + j) * plane);
        }));
      }
#pragma unroll
      for (int j = 0; j < kTileOutputs; ++j) {
        if constexpr (kSquare) {
          const auto column = Points::OfProducts(
              Gather<kPoints>([&](int i) HWY_ATTR { return lines[i][j]; }));
#pragma unroll
          for (int i = 0; i < kOutputRows; ++i)
            at.Store(column[i], sums[i * kTileOutputs + j]);
        } else {
          at.Store(lines[0][j], sums[j]);
        }
      }
    }

    const TileAxis &down = plan_.down, &across = plan_.across;
#pragma nounroll
    for (int i = 0; i < kOutputRows; ++i) {
      const int64_t y = place.y + i * down.dilation;
      const int64_t count = y < down.output
                                ? TapsBefore({.kernel = kTileOutputs,
                                              .dilation = across.dilation},
                                             place.x, across.output)
                                : 0;
      if (count == 0) break;
      const int64_t pixel =
          (place.image * down.output + y) * across.output + place.x;
      Finish(sums[i * kTileOutputs], pixel, count, slice);
    }
  }

  // Applies the epilogue to some outputs of a tile's row, and stores them.
  HWY_INLINE void Finish(const float* sums, int64_t pixel, int64_t count,
                         const Slice& slice) const {
    const Epilogue<float> epilogue =
        operands_.epilogue.From(pixel, slice.filter);
    const bool clamps = epilogue.activation.kind == Activation::Kind::kClamp;
    const FloatVector min = Splat(clamps ? epilogue.activation.min : -INFINITY);
    const FloatVector max = Splat(clamps ? epilogue.activation.max : INFINITY);
    const int64_t step = plan_.across.dilation;
    const int64_t stride = step * plan_.filters;
    float* const output =
        operands_.output + pixel * plan_.filters + slice.filter;
    const int64_t columns = std::min(slice.width, plan_.filters - slice.filter);
    for (int64_t i = 0; i < count; ++i) {
      ForEachVector(
          columns, [&](auto at) HWY_ATTR __attribute__((always_inline)) {
            FloatVector x = at.Load(sums + i * kPanelWidth);
            if (epilogue.bias != nullptr)
              x = hn::Add(x, at.Load(epilogue.bias));
            if (epilogue.residual != nullptr)
              x = hn::Add(x, at.Load(epilogue.residual +
                                     i * step * epilogue.residual_stride));
            at.Store(ClampKeepingNan(x, min, max), output + i * stride);
          });
    }
    if (epilogue.activation.needs_pass())
      epilogue.activation.RunPass(output, count, columns, stride);
  }

  const WinogradPlan& plan_;
  const ConvOperands<float>& operands_;
  const int64_t first_;
  const int64_t tiles_;
  const int64_t input_plane_;
  const int64_t product_plane_;
  const int64_t filter_plane_;
  const int64_t layer_stride_;
  float* const zeros_;
  float* const inputs_;
  float* const products_;
  float* const filters_;
  const float** const rows_;
};

void ConvolveBlocks(const WinogradGuard& guard,
                    const ConvOperands<float>& operands, std::byte* scratch,
                    ThreadPool& pool) {
  const WinogradPlan& plan = guard.plan;
  // Blocks repeat the transform of the filters, and parts that of the inputs.
  const int64_t tiles = plan.tiles(),
                panels = CeilDiv(plan.filters, kPanelWidth);
  const int64_t fewest_blocks = CeilDiv(tiles, plan.block_tiles);
  const int64_t parts =
      std::min(panels, CeilDiv(pool.threads(), fewest_blocks));
  const int64_t blocks =
      std::min(tiles, RoundUp(fewest_blocks * parts, pool.threads()) / parts);
  const uint64_t thread_bytes = plan.thread_bytes();
  pool.ForEach(blocks * parts, [&](int64_t task, int thread) {
    const int64_t block = task / parts, part = task % parts;
    const int64_t first = tiles * block / blocks,
                  count = tiles * (block + 1) / blocks - first;
    const int64_t begin = panels * part / parts * kPanelWidth;
    const int64_t end =
        std::min(plan.filters, panels * (part + 1) / parts * kPanelWidth);
    std::byte* const own = scratch + thread * thread_bytes;
    guard.Measure(operands.input, task, blocks * parts);
    if (plan.is_square) {
      Block<true, 6>(plan, operands, first, count, own).Convolve(begin, end);
    } else if (plan.points == 6) {
      Block<false, 6>(plan, operands, first, count, own).Convolve(begin, end);
    } else {
      Block<false, 8>(plan, operands, first, count, own).Convolve(begin, end);
    }
  });
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

void ConvolveWinograd(const WinogradGuard& guard,
                      const ConvOperands<float>& operands, std::byte* scratch,
                      ThreadPool& pool) {
  TENON_DISPATCH(ConvolveBlocks)(guard, operands, scratch, pool);
}

}  // namespace tenon::cpu
#endif
