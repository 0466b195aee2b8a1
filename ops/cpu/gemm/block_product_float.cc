// The float32 block product: the loops that keep the microkernel fed.
//
// B is cut into slabs that fit the second-level cache. Each strip of six rows
// crosses a whole slab, so it is read from the first-level cache, and C is
// written in long lines. Meanwhile the tiles prefetch the next slab, which lets
// weights stream from memory at no cost once there are a few strips, and the
// next strip, for inputs that are larger than the cache.

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "ops/cpu/dispatch.h"
#include "ops/cpu/gemm/block_product.h"
#include "ops/cpu/gemm/deep_product.h"
#include "ops/cpu/optional_algorithms.h"
#include "ops/shared/epilogue.h"
#include "runtime/base/shape.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/gemm/block_product_float.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"
#include "ops/cpu/gemm/few_columns-inl.h"
#include "ops/cpu/gemm/live_steps-inl.h"
#include "ops/cpu/gemm/microkernel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

using microkernel::kLanes;
using microkernel::kPanelVectors;
using microkernel::kPanelWidth;
using microkernel::kStepsPerPrefetch;
using microkernel::MultiplyAnyTile;
using microkernel::MultiplyTile;
using microkernel::Tile;
using microkernel::Upcoming;

// A single row needs eight independent sums to hide the latency of each.
constexpr int kRowVectors = 8;
constexpr int64_t kRowWidth = kRowVectors * kLanes;

template <int... kIndex>
constexpr auto MakeTileTable(std::integer_sequence<int, kIndex...>) {
  return std::array{
      &MultiplyTile<kIndex / kPanelVectors + 1, kIndex % kPanelVectors + 1>...};
}

// Some columns of B, over some whole runs or a part of one.
struct Slab {
  int64_t column;
  int64_t columns;
  int64_t run;
  int64_t runs;
  int64_t offset;
  int64_t length;
};

class SlabProduct {
 public:
  SlabProduct(const BlockProduct<float>& product, const Slab& slab)
      : product_(product),
        slab_(slab),
        depth_(product.runs * product.run_length),
        depth_begin_(slab.run * product.run_length + slab.offset),
        depth_end_(depth_begin_ + slab.runs * slab.length),
        strips_(CeilDiv(product.rows, kTileRows)),
        slab_share_(
            CeilDiv((depth_end_ - depth_begin_) * kPanelWidth * sizeof(float),
                    strips_)),
        strip_share_(slab.column == 0 && slab.length == product.run_length
                         ? kTileRows * RowBytes() /
                               CeilDiv(slab.columns, kPanelWidth)
                         : 0),
        dense_pace_(PaceOf((depth_end_ - depth_begin_) / kStepsPerPrefetch)),
        may_skip_(product.b_is_finite &&
                  LiveSteps::MayPay(slab.columns, slab.length)) {}

  void Run() {
    Tile tile = {
        .a_stride = product_.runs,
        .a_offset = product_.a_offset + slab_.offset,
        .runs = slab_.runs,
        .run_length = slab_.length,
        .panel_stride = depth_ * kPanelWidth,
        .c_stride = product_.c_stride,
        .alpha = product_.alpha,
        .addend_stride = depth_begin_ == 0 ? 0 : product_.c_stride,
        .residual_stride = product_.epilogue.residual_stride,
    };
    if (depth_end_ == depth_) tile.activation = product_.epilogue.activation;

    // Strips of five rows run as fast as those of six, but one of a single row
    // does not, so the rows are shared out evenly.
    const int64_t shortest = product_.rows / strips_;
    const int64_t longer_strips = product_.rows % strips_;
    for (int64_t strip = 0, row = 0; strip < strips_; ++strip) {
      const int64_t rows = shortest + (strip < longer_strips ? 1 : 0);
      RunStrip(strip, row, rows, tile);
      row += rows;
    }
  }

 private:
  void RunStrip(int64_t strip, int64_t row, int64_t rows, Tile& tile) {
    const int64_t end = slab_.column + slab_.columns;
    float* const c = product_.c + row * product_.c_stride;
    tile.a = product_.a + row * product_.runs + slab_.run;

    const bool skips = may_skip_ && live_.Find(rows, tile);
    tile.live_steps = skips ? live_.list() : nullptr;
    auto [first, second] = skips ? PaceOf(live_.count()) : dense_pace_;
    if (strip_share_ > 0) second.address = UpcomingStrip(tile, rows);
    for (int64_t column = slab_.column; column < end; column += tile.columns) {
      const bool wide = rows == 1 && end - column >= kRowWidth;
      tile.columns = wide ? kRowWidth : std::min(kPanelWidth, end - column);
      const int64_t width =
          std::min(kPanelWidth, RoundUp(tile.columns, kLanes));
      tile.b = product_.b + column * depth_ + depth_begin_ * width;
      first.address = UpcomingPanel(column) + strip * slab_share_;
      if (strip_share_ == 0)
        second.address = first.address + first.step_bytes / 2;
      tile.upcoming[0] = first;
      tile.upcoming[1] = second;
      tile.c = c + column;
      if (depth_begin_ == 0) {
        // The residual goes in first, because it may be C itself.
        const Epilogue<float> epilogue = product_.epilogue.From(row, column);
        tile.addend = epilogue.bias;
        tile.residual = epilogue.residual;
      } else {
        tile.addend = tile.c;
      }
      wide ? MultiplyTile<1, kRowVectors>(tile) : MultiplyAnyTile(rows, tile);
      second.address += strip_share_;
    }
    if (tile.activation.needs_pass()) {
      tile.activation.RunPass(c + slab_.column, rows, slab_.columns,
                              product_.c_stride);
    }
  }

  // The steps at which so many prefetches cover the two shares. If there is
  // none of the next strip, both prefetch the slab.
  std::array<Upcoming, 2> PaceOf(int64_t prefetches) const {
    const auto pace = [&](int64_t bytes) {
      return Upcoming{.step_bytes =
                          static_cast<int>(bytes) /
                              std::max(static_cast<int>(prefetches), 1) +
                          1};
    };
    return {pace(slab_share_),
            pace(strip_share_ > 0 ? strip_share_ : slab_share_)};
  }

  // From one row of A to the next, unless they lie so far apart that most of
  // the memory between them is not read.
  int64_t RowBytes() const {
    // Few strips are soon in the cache, and need all their prefetches for B.
    constexpr int64_t kFewStrips = 8;
    if (strips_ < kFewStrips) return 0;
    const float* const* const last = product_.a +
                                     product_.rows / 2 * product_.runs +
                                     slab_.run + slab_.runs - 1;
    const uintptr_t bytes = reinterpret_cast<uintptr_t>(last[product_.runs]) -
                            reinterpret_cast<uintptr_t>(*last);
    return bytes <= 2 * slab_.length * sizeof(float) ? bytes : 0;
  }

  // Where the last run of the next strip starts, if rows follow each other. The
  // earlier runs of a convolution were the last of earlier pixels.
  uintptr_t UpcomingStrip(const Tile& tile, int64_t rows) const {
    const float* const last =
        tile.a[(rows - 1) * tile.a_stride + tile.runs - 1];
    return reinterpret_cast<uintptr_t>(last) +
           (tile.a_offset + tile.run_length) * sizeof(float);
  }

  // The address of the panel that takes this one's place in the next slab.
  // After the last slab usually comes the first, for the next block of rows.
  uintptr_t UpcomingPanel(int64_t column) const {
    int64_t element = column * depth_ + depth_end_ * kPanelWidth;
    if (depth_end_ == depth_) {
      const int64_t next = column + slab_.columns;
      element = (next < product_.columns || product_.b_continues
                     ? next
                     : column - slab_.column) *
                depth_;
    }
    return reinterpret_cast<uintptr_t>(product_.b) + element * sizeof(float);
  }

  const BlockProduct<float>& product_;
  const Slab& slab_;
  const int64_t depth_;
  const int64_t depth_begin_;
  const int64_t depth_end_;
  const int64_t strips_;
  // The bytes that each tile prefetches: of a panel of the next slab, and of
  // the next strip.
  const int64_t slab_share_;
  const int64_t strip_share_;
  const std::array<Upcoming, 2> dense_pace_;
  const bool may_skip_;
  LiveSteps live_;
};

}  // namespace

void microkernel::MultiplyAnyTile(int64_t rows, const Tile& tile) {
  static constexpr auto kTable = MakeTileTable(
      std::make_integer_sequence<int, kTileRows * kPanelVectors>());
  kTable[(rows - 1) * kPanelVectors + CeilDiv(tile.columns, kLanes) - 1](tile);
}

TENON_OPTIONAL_ALGORITHM(FewColumns, &MultiplyFewColumns)

void MultiplyFloatBlock(const BlockProduct<float>& product) {
  if (HasFewColumns(product, kMostLanes)) {
    const auto multiply = ReachFewColumns();
    if (multiply != nullptr && HasFewColumns(product, kLanes))
      return multiply(product);
  }
  // With no depth at all, one empty slab still applies the epilogue.
  const int64_t run_length = std::max<int64_t>(product.run_length, 1);
  const int64_t length = SlabLength(run_length);
  const int64_t runs =
      EvenPart(product.runs, std::max<int64_t>(kSlabDepth / run_length, 1));
  // This slab and the next take half of the cache.
  const int64_t slab_elements = CacheBytes() / 4 / sizeof(float);
  const int64_t columns =
      std::max<int64_t>(slab_elements / (runs * length) / kRowWidth, 1) *
      kRowWidth;

  Slab slab;
  for (slab.column = 0; slab.column < product.columns; slab.column += columns) {
    slab.columns = std::min(columns, product.columns - slab.column);
    for (slab.run = 0; slab.run < product.runs; slab.run += runs) {
      slab.runs = std::min(runs, product.runs - slab.run);
      for (slab.offset = 0; slab.offset < run_length; slab.offset += length) {
        slab.length = std::min(length, product.run_length - slab.offset);
        SlabProduct(product, slab).Run();
      }
    }
  }
}

constexpr GemmConfig kConfig = {TENON_TARGET_NAME,
                                TENON_TARGET_NEEDS,
                                {kPanelWidth, kLanes},
                                MultiplyFloatBlock};

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

constexpr GemmConfig kConfigs[] = {TENON_EACH_TARGET(kConfig)};

std::span<const GemmConfig> GemmConfigs() { return kConfigs; }

const GemmConfig& ChooseGemmConfig() { return Choose(kConfigs); }

TENON_OPTIONAL_ALGORITHM(DeepProduct, &MultiplyDeep)

void GemmConfig::Multiply(const BlockProduct<float>& product) const {
  if (product.runs * product.run_length > kDeepestInFloat) {
    if (const auto multiply = ReachDeepProduct())
      return multiply(*this, product);
  }
  multiply_in_float(product);
}

template <>
PanelFormat PanelFormatOf<float>() {
  return ChooseGemmConfig().panel;
}

template <>
void Multiply(const BlockProduct<float>& product) {
  ChooseGemmConfig().Multiply(product);
}

}  // namespace tenon::cpu
#endif
