#include "ops/cpu/conv/winograd_plan.h"

#include <algorithm>

#include "ops/cpu/gemm/block_product.h"
#include "runtime/base/shape.h"
#include "runtime/device.h"

namespace tenon::cpu {
namespace {

// The widest vector, and a cache line.
constexpr int64_t kLine = 16;

// Planes an odd number of lines apart do not compete for a cache's sets.
int64_t Staggered(int64_t elements) {
  return RoundUp(elements, 2 * kLine) + kLine;
}

TileAxis Tiled(const WindowAxis& axis, int64_t runs) {
  const int64_t groups = CeilDiv(axis.output, kTileOutputs * axis.dilation);
  return {axis, (groups + runs - 1) * axis.dilation};
}

int64_t PanelWidth(const WinogradPlan& plan) {
  return std::min(RoundUp(plan.filters, kLine), PanelFormatOf<float>().width);
}

// The share of an axis's taps that fall on the input. The direct convolution
// skips the others.
double ShareOnInput(const WindowAxis& axis) {
  const WindowAxis outputs = {.kernel = axis.output, .dilation = axis.stride};
  double taps = 0;
  for (int64_t k = 0; k < axis.kernel; ++k) {
    const int64_t start = k * axis.dilation - axis.pad_begin;
    taps +=
        TapsBefore(outputs, start, axis.input) - TapsBefore(outputs, start, 0);
  }
  return taps / axis.output / axis.kernel;
}

// In multiplications for each channel and filter.
bool Pays(const WinogradPlan& plan) {
  // Transforming the filters for a block takes as long as this many tiles, and
  // transforming a tile as long as this many channels or filters.
  constexpr double kFilterTiles = 7, kTileChannels = 6;
  const double tiles =
      plan.tiles() + kFilterTiles * CeilDiv(plan.tiles(), plan.block_tiles);
  const double cost =
      tiles * plan.planes() *
      (plan.runs + kTileChannels / (plan.deep.kernel * plan.channels) +
       kTileChannels / plan.filters);
  return cost < 0.8 * plan.images * plan.down.output * plan.down.kernel *
                    plan.across.output * plan.across.kernel *
                    ShareOnInput(plan.deep) * ShareOnInput(plan.down);
}

}  // namespace

std::optional<WinogradAxes> WinogradAxes::Of(const Window& window,
                                             int64_t channels,
                                             int64_t filters) {
  constexpr int64_t kMostDilation = 32;
  const auto may_tile = [](const WindowAxis& axis) {
    return axis.stride == 1 && axis.dilation <= kMostDilation;
  };
  size_t left = window.axes.size();
  WinogradAxes axes = {.across = window.axes[--left]};
  if (left > 0) {
    const WindowAxis& down = window.axes[left - 1];
    if (may_tile(down) &&
        (down.kernel == 1 || (down.kernel == 3 && axes.across.kernel == 3)))
      axes.down = window.axes[--left];
  }
  if (left > 0) axes.deep = window.axes[--left];
  // The profile of the filters takes them eight at a time.
  const bool suits = left == 0 && may_tile(axes.across) &&
                     axes.across.kernel >= 3 &&
                     axes.across.kernel <= kMostWinogradTaps &&
                     axes.deep.kernel <= kMostWinogradTaps &&
                     std::min(channels, filters) >= kLine &&
                     RoundUp(filters, PanelFormatOf<float>().lanes) % 8 == 0;
  return suits ? std::optional(axes) : std::nullopt;
}

std::optional<WinogradPlan> WinogradPlan::For(const Window& window,
                                              int64_t channels,
                                              int64_t filters) {
  const std::optional<WinogradAxes> axes =
      WinogradAxes::Of(window, channels, filters);
  if (!axes || window.images * window.output_pixels() == 0) return std::nullopt;
  const auto& [deep, down, across] = *axes;
  const bool is_square = down.kernel == 3;
  const int64_t runs = CeilDiv(across.kernel - 1, kTileOutputs);
  WinogradPlan plan = {
      .images = window.images * deep.output,
      .deep = deep,
      .down = is_square ? Tiled(down, 1) : TileAxis{down, down.output},
      .across = Tiled(across, runs),
      .channels = channels,
      .filters = filters,
      .is_square = is_square,
      .points = across.kernel == 3 ? 6 : 8,
      .runs = runs};
  // A block's inputs, products and filters share the second-level cache.
  // With one strip of tiles, the time is that of writing and reading the
  // transformed filters, so fewer are kept. Half of these is slower on Zen 5.
  constexpr int64_t kTileElements = 128 * 1024;
  const int64_t filter_elements = (plan.tiles() <= kTileRows ? 24 : 48) * 1024;
  const int64_t width = PanelWidth(plan);
  plan.block_tiles = std::clamp<int64_t>(
      kTileElements / plan.planes() / (plan.tile_stride() + width),
      5 * kTileRows, 16 * kTileRows);
  // A longer sum would round more, and the guard would doubt more pixels.
  constexpr int64_t kLongestSum = 128;
  plan.block_channels =
      EvenPart(channels,
               RoundUp(std::min(kLongestSum, filter_elements /
                                                 plan.filter_planes() / width) /
                           runs,
                       kLine));
  if (!Pays(plan)) return std::nullopt;
  plan.block_tiles = std::min(plan.block_tiles, plan.tiles());
  return plan;
}

int64_t WinogradPlan::layer_stride() const { return RoundUp(channels, kLine); }

WinogradPlan::Layers WinogradPlan::LayersOf(int64_t image) const {
  const int64_t start = image % deep.output * deep.stride - deep.pad_begin;
  const int64_t first = TapsBefore(deep, start, 0);
  return {first, image < images ? TapsBefore(deep, start, deep.input) : first,
          image / deep.output * deep.input + start + first * deep.dilation};
}

int64_t WinogradPlan::input_plane() const {
  return Staggered((block_tiles + extra_tiles()) * tile_stride());
}

int64_t WinogradPlan::product_plane() const {
  return Staggered(block_tiles * PanelWidth(*this));
}

int64_t WinogradPlan::filter_plane() const {
  return Staggered(runs * block_channels * PanelWidth(*this));
}

uint64_t WinogradPlan::thread_bytes() const {
  const int64_t elements = zero_elements() +
                           planes() * (input_plane() + product_plane()) +
                           filter_planes() * filter_plane();
  return RoundUp(elements * sizeof(float) + block_tiles * runs * sizeof(float*),
                 kAlignment);
}

}  // namespace tenon::cpu
