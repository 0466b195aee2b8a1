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
  return std::min(plan.filters, PanelFormatOf<float>().width);
}

// In multiplications for each channel and filter.
bool Pays(const WinogradPlan& plan) {
  // Transforming the filters for a block takes as long as this many tiles, and
  // transforming a tile as long as this many channels or filters.
  constexpr double kFilterTiles = 4, kTileChannels = 6;
  const double tiles =
      plan.tiles() + kFilterTiles * CeilDiv(plan.tiles(), plan.block_tiles);
  const double cost = tiles * plan.planes() *
                      (plan.runs + kTileChannels / plan.channels +
                       kTileChannels / plan.filters);
  return cost < 0.8 * plan.images * plan.down.output * plan.down.kernel *
                    plan.across.output * plan.across.kernel;
}

}  // namespace

bool WinogradPlan::MaySuit(int64_t taps, int64_t channels, int64_t filters) {
  return taps >= 3 && taps <= kMostWinogradTaps && channels > 0 &&
         channels % kLine == 0 && filters > 0 && filters % kLine == 0;
}

std::optional<WinogradPlan> WinogradPlan::For(const Window& window,
                                              int64_t channels,
                                              int64_t filters) {
  constexpr int64_t kMostDilation = 32;
  const WindowAxis& across = window.axes.back();
  const WindowAxis down =
      window.axes.size() == 2 ? window.axes[0] : WindowAxis();
  const bool is_square = down.kernel == 3 && across.kernel == 3;
  if (window.axes.size() > 2 || !(is_square || down.kernel == 1) ||
      down.stride != 1 || across.stride != 1 ||
      std::max(down.dilation, across.dilation) > kMostDilation ||
      !MaySuit(down.kernel * across.kernel, channels, filters)) {
    return std::nullopt;
  }
  const int64_t runs = CeilDiv(across.kernel - 1, kTileOutputs);
  WinogradPlan plan = {
      .images = window.images,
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
  plan.block_tiles =
      std::clamp<int64_t>(kTileElements / plan.planes() / (channels + width),
                          5 * kTileRows, 16 * kTileRows);
  // A longer sum would round more, and the guard would doubt more pixels.
  constexpr int64_t kLongestSum = 128;
  plan.block_channels =
      std::min(channels,
               RoundUp(std::min(kLongestSum, filter_elements /
                                                 plan.filter_planes() / width) /
                           runs,
                       kLine));
  if (!Pays(plan)) return std::nullopt;
  plan.block_tiles = std::min(plan.block_tiles, plan.tiles());
  return plan;
}

int64_t WinogradPlan::input_plane() const {
  return Staggered((block_tiles + extra_tiles()) * channels);
}

int64_t WinogradPlan::product_plane() const {
  return Staggered(block_tiles * PanelWidth(*this));
}

int64_t WinogradPlan::filter_plane() const {
  return Staggered(runs * block_channels * PanelWidth(*this));
}

size_t WinogradPlan::thread_bytes() const {
  const int64_t elements = zero_elements() +
                           planes() * (input_plane() + product_plane()) +
                           filter_planes() * filter_plane();
  return RoundUp(elements * sizeof(float) + block_tiles * runs * sizeof(float*),
                 kAlignment);
}

}  // namespace tenon::cpu
