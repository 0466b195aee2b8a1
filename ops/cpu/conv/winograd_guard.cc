#include "ops/cpu/conv/winograd_guard.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>

#include "ops/cpu/conv/winograd_interpolation.h"
#include "ops/cpu/dispatch.h"
#include "runtime/base/shape.h"
#include "runtime/device.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/conv/winograd_guard.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
#include "ops/cpu/elementwise/vector_loop-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

constexpr int kLanes = hn::MaxLanes(FloatTag());

// The three sums of each pixel lie in three maps. Their lines have margins of
// zeros, so that every window and tile finds its neighbours there.
struct Maps {
  static constexpr int64_t kWidestVector = 16;

  explicit Maps(const WinogradPlan& plan)
      : reach(plan.points + (plan.runs - 1) * kTileOutputs),
        margin((kTileOutputs - 1) * plan.across.dilation),
        width(RoundUp(plan.across.output, kWidestVector) + margin +
              (reach - 1) * plan.across.dilation),
        height(plan.is_square
                   ? plan.down.tiles * kTileOutputs + 2 * plan.down.dilation
                   : plan.down.output),
        size(RoundUp(plan.images * height * width, kWidestVector)) {}

  // The inputs along a line that one tile reads.
  int64_t reach;
  // Before a line's padding.
  int64_t margin;
  int64_t width;
  int64_t height;
  int64_t size;
};

enum Map : uint8_t { kMass, kMassSquares, kNoise, kMapCount };

uint64_t BytesFor(const WinogradPlan& plan) {
  const int64_t outputs = plan.images * plan.down.output * plan.across.output;
  return RoundUp(
      kMapCount * Maps(plan).size * sizeof(float) + outputs * sizeof(int64_t),
      kAlignment);
}

struct Sums {
  FloatVector mass;
  FloatVector mass_squares;
  FloatVector noise;
};

// The sums of neighbouring lanes: those of `a`, and then those of `b`.
HWY_INLINE Sums AddPairs(const Sums& a, const Sums& b) {
  const auto add = [](FloatVector low, FloatVector high) HWY_ATTR {
    return hn::Add(hn::ConcatEven(FloatTag(), high, low),
                   hn::ConcatOdd(FloatTag(), high, low));
  };
  return {add(a.mass, b.mass), add(a.mass_squares, b.mass_squares),
          add(a.noise, b.noise)};
}

// Neighbouring pixels of one line, in the layers that lie on the input.
struct Pixels {
  const float* first;
  int64_t count;
  int64_t channels;
  WinogradPlan::Layers layers;
  int64_t layer_stride;
};

// Of four pixels from `pixel` on, each in a quarter of the lanes. The last
// stands in for any that are missing.
HWY_INLINE Sums SumChannels(const FilterProfile& filters, const Pixels& line,
                            int64_t pixel) {
  // With these floors no square vanishes, and none is slow for being subnormal.
  const FloatVector least_square = Splat(0x1p-80F);
  const float* pixels[4];
  Sums sums[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    pixels[i] =
        line.first + std::min(pixel + i, line.count - 1) * line.channels;
    sums[i] = {Splat(0), Splat(0x1p-100F), Splat(0x1p-100F)};
  }
  for (int64_t layer = line.layers.first; layer < line.layers.end; ++layer) {
    const int64_t channel = layer * line.channels,
                  element = (layer - line.layers.first) * line.layer_stride;
    ForEachVector(
        line.channels, [&](auto at) HWY_ATTR __attribute__((always_inline)) {
          const Sums weights = {at.Load(&filters.lower[channel]),
                                at.Load(&filters.lower_squared[channel]),
                                at.Load(&filters.upper_squared[channel])};
#pragma unroll
          for (int i = 0; i < 4; ++i) {
            const FloatVector x = at.Load(pixels[i] + element);
            const FloatVector square = hn::MulAdd(x, x, least_square);
            sums[i] = {
                hn::MulAdd(hn::Abs(x), weights.mass, sums[i].mass),
                hn::MulAdd(square, weights.mass_squares, sums[i].mass_squares),
                hn::MulAdd(square, weights.noise, sums[i].noise)};
          }
        });
  }
  return AddPairs(AddPairs(sums[0], sums[1]), AddPairs(sums[2], sums[3]));
}

HWY_NOINLINE void MeasurePixels(const FilterProfile& filters,
                                const Pixels& line, float* maps,
                                int64_t map_size) {
  const int64_t count = line.count;
  for (int64_t first = 0; first < count; first += kLanes) {
    const PartialVector at = {
        first, static_cast<size_t>(std::min<int64_t>(kLanes, count - first))};
    Sums parts[kLanes / 4];
#pragma unroll
    for (int i = 0; i < kLanes / 4; ++i) {
      parts[i] = first + 4 * i < count
                     ? SumChannels(filters, line, first + 4 * i)
                     : Sums{Splat(0), Splat(0), Splat(0)};
    }
#pragma unroll
    for (int left = kLanes / 8; left > 0; left /= 2) {
#pragma unroll
      for (int i = 0; i < left; ++i)
        parts[i] = AddPairs(parts[2 * i], parts[2 * i + 1]);
    }
    const Sums& sums = parts[0];
    const auto is_zero = hn::Eq(sums.mass, Splat(0));
    const FloatVector piled = hn::Mul(sums.mass, Splat(filters.coherence));
    at.Store(sums.mass, maps + kMass * map_size);
    at.Store(hn::IfThenZeroElse(is_zero, sums.mass_squares),
             maps + kMassSquares * map_size);
    at.Store(hn::IfThenZeroElse(is_zero, hn::MulAdd(piled, piled, sums.noise)),
             maps + kNoise * map_size);
  }
}

void MeasureShare(const WinogradGuard& guard, const float* input, int64_t share,
                  int64_t shares) {
  const WinogradPlan& plan = guard.plan;
  const Maps maps(plan);
  const int64_t size = plan.images * maps.height * maps.width;
  const int64_t begin = size * share / shares,
                end = size * (share + 1) / shares;
  float* const cells = reinterpret_cast<float*>(guard.scratch);
  for (int map = 0; map < kMapCount; ++map)
    std::fill_n(cells + map * maps.size + begin, end - begin, 0);
  for (int64_t line = begin / maps.width; line * maps.width < end; ++line) {
    const int64_t y = line % maps.height - plan.down.pad_begin;
    const int64_t origin =
        line * maps.width + maps.margin + plan.across.pad_begin;
    const int64_t first = std::max(begin, origin),
                  count = std::min(end, origin + plan.across.input) - first;
    const WinogradPlan::Layers layers = plan.LayersOf(line / maps.height);
    if (y < 0 || y >= plan.down.input || count <= 0 ||
        layers.first == layers.end)
      continue;
    const int64_t pixel =
        (layers.source * plan.down.input + y) * plan.across.input + first -
        origin;
    MeasurePixels(guard.filters,
                  {input + pixel * plan.channels, count, plan.channels, layers,
                   plan.deep.dilation * plan.down.input * plan.across.input *
                       plan.channels},
                  cells + first, maps.size);
  }
}

// Compares mass and noise for a vector of neighbouring output pixels at a time.
class Judge {
 public:
  explicit Judge(const WinogradGuard& guard)
      : plan_(guard.plan),
        filters_(guard.filters),
        maps_(plan_),
        cells_(reinterpret_cast<const float*>(guard.scratch)),
        gains_(plan_.points == 6 ? kSixPoints : kEightPoints),
        doubted_(reinterpret_cast<int64_t*>(
            guard.scratch + kMapCount * maps_.size * sizeof(float))) {
    // A sum of n terms rounds n times, and the transforms as 16 more would. The
    // factor takes a deviation to the largest error seen in sweeps of outliers
    // over random and trained filters, in units of the bound.
    const int64_t roundings =
        16 + plan_.runs * plan_.block_channels +
        plan_.deep.kernel * CeilDiv(plan_.channels, plan_.block_channels);
    noise_factor_ = std::sqrt(static_cast<float>(roundings)) / 115;
    for (int64_t run = 0; run < plan_.runs; ++run) {
      for (int64_t i = 0; i < plan_.points; ++i) {
        for (int k = 0; k < kTileOutputs; ++k)
          across_[run * kTileOutputs + i + kTileOutputs - 1 - k][k] +=
              gains_[i][k];
      }
    }
  }

  // The pixels in [begin, end) of one line of the output.
  void Run(int64_t line, int64_t begin, int64_t end) {
    const int64_t y = line % plan_.down.output,
                  period = kTileOutputs * plan_.across.dilation;
    const int64_t row = plan_.is_square ? y / plan_.down.dilation % 4 : 0;
    const float* const window =
        cells_ + (line / plan_.down.output * maps_.height + y) * maps_.width;
    const float* const tile =
        window + kNoise * maps_.size - row * plan_.down.dilation * maps_.width;
    for (int64_t x = begin, phase = x % period; x < end; x += kLanes) {
      const FloatVector noise = plan_.is_square
                                    ? Noise<6>(tile + x, phase, row)
                                    : Noise<1>(tile + x, phase, row);
      // Infinity less infinity is NaN, which covers nothing.
      const auto covered =
          hn::Ge(hn::Sub(Mass(window + maps_.margin + x), noise), Splat(0));
      const auto doubted = hn::AndNot(covered, hn::FirstN(FloatTag(), end - x));
      if (!hn::AllFalse(FloatTag(), doubted))
        Doubt(line * plan_.across.output + x,
              hn::BitsFromMask(FloatTag(), doubted));
      for (phase += kLanes; phase >= period;) phase -= period;
    }
  }

  std::span<const int64_t> doubted() const { return {doubted_, count_}; }

 private:
  static constexpr NoiseGains kSixPoints = WinogradInterpolation<6>::Gains();
  static constexpr NoiseGains kEightPoints = WinogradInterpolation<8>::Gains();

  // A few large terms cannot be counted on, since their weights may be small.
  // So four equal ones have no mass.
  HWY_INLINE FloatVector Mass(const float* window) const {
    FloatVector sum = Splat(0), squares = Splat(0);
    const float* share = filters_.tap_shares.data();
    for (int64_t i = 0; i < plan_.down.kernel; ++i) {
      const float* cell = window + i * plan_.down.dilation * maps_.width;
#pragma nounroll
      for (int64_t j = 0; j < plan_.across.kernel;
           ++j, ++share, cell += plan_.across.dilation) {
        sum = hn::MulAdd(Splat(*share), hn::LoadU(FloatTag(), cell), sum);
        squares = hn::MulAdd(
            Splat(*share * *share),
            hn::LoadU(FloatTag(), cell + kMassSquares * maps_.size), squares);
      }
    }
    return hn::NegMulAdd(Splat(2), hn::Sqrt(squares), sum);
  }

  // `cell` is three inputs before the first pixel's, in the tile's first line.
  // The pixel is at `phase` in a group of tiles, and in the tile's line `row`.
  template <int kLines>
  HWY_INLINE FloatVector Noise(const float* cell, int64_t phase,
                               int64_t row) const {
    const FloatTag d;
    const hn::RebindToSigned<FloatTag> whole;
    const FloatVector steps = hn::Mul(
        hn::Add(hn::Iota(d, 0), Splat(static_cast<float>(phase) + 0.5F)),
        Splat(1 / static_cast<float>(plan_.across.dilation)));
    const auto columns = hn::IndicesFromVec(
        d, hn::And(hn::ConvertTo(whole, steps), hn::Set(whole, 3)));
    FloatVector variance = Splat(0);
#pragma nounroll
    for (int64_t j = 0; j < maps_.reach + kTileOutputs - 1;
         ++j, cell += plan_.across.dilation) {
      FloatVector column = hn::LoadU(d, cell);
      if constexpr (kLines > 1) {
        column = hn::Mul(column, Splat(gains_[0][row]));
#pragma unroll
        for (int i = 1; i < kLines; ++i) {
          const float* below = cell + i * plan_.down.dilation * maps_.width;
          column =
              hn::MulAdd(hn::LoadU(d, below), Splat(gains_[i][row]), column);
        }
      }
      const FloatVector gains =
          hn::TableLookupLanes(hn::LoadDup128(d, across_[j]), columns);
      variance = hn::MulAdd(column, gains, variance);
    }
    return hn::Mul(hn::Sqrt(variance), Splat(noise_factor_));
  }

  void Doubt(int64_t first, uint64_t lanes) {
    int64_t* next = doubted_ + count_.fetch_add(std::popcount(lanes),
                                                std::memory_order_relaxed);
    for (; lanes != 0; lanes &= lanes - 1)
      *next++ = first + std::countr_zero(lanes);
  }

  const WinogradPlan& plan_;
  const FilterProfile& filters_;
  const Maps maps_;
  const float* const cells_;
  const NoiseGains& gains_;
  // The gains of all runs, by an input's distance from the output, plus three.
  alignas(16) float across_[kMostWinogradTaps + 6][kTileOutputs] = {};
  float noise_factor_;
  int64_t* const doubted_;
  std::atomic<size_t> count_ = 0;
};

std::span<const int64_t> JudgeAll(const WinogradGuard& guard,
                                  ThreadPool& pool) {
  constexpr int64_t kPiece = 1024;
  const WinogradPlan& plan = guard.plan;
  const int64_t width = plan.across.output, pieces = CeilDiv(width, kPiece);
  Judge judge(guard);
  pool.ForEachRange(plan.images * plan.down.output * pieces,
                    GrainFor(8 * std::min(width, kPiece)),
                    [&](int64_t begin, int64_t end) {
                      for (int64_t i = begin; i < end; ++i) {
                        const int64_t x = i % pieces * kPiece;
                        judge.Run(i / pieces, x, std::min(width, x + kPiece));
                      }
                    });
  return judge.doubted();
}

}  // namespace
}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

uint64_t WinogradGuard::ScratchBytes(const WinogradPlan& plan) {
  return TENON_DISPATCH(BytesFor)(plan);
}

void WinogradGuard::Measure(const float* input, int64_t share,
                            int64_t shares) const {
  TENON_DISPATCH(MeasureShare)(*this, input, share, shares);
}

std::span<const int64_t> WinogradGuard::DoubtedPixels(ThreadPool& pool) const {
  return TENON_DISPATCH(JudgeAll)(*this, pool);
}

}  // namespace tenon::cpu
#endif
