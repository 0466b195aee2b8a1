#include "ops/cpu/conv/filter_profile.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "ops/cpu/conv/winograd_plan.h"
#include "ops/cpu/gemm/block_product.h"
#include "ops/cpu/wide_loop.h"

namespace tenon::cpu {
namespace {

// Filters are taken so many at a time. Every panel's width is a multiple.
constexpr int64_t kBand = 8;
using Band = float __attribute__((vector_size(kBand * sizeof(float))));

// The floats need not be aligned as a Band is.
void Load(const float* floats, Band& band) {
  std::memcpy(&band, floats, sizeof band);
}

// Of each filter, in arrays of [channels, filters] and [taps, filters].
struct KernelSums {
  KernelSums(const float* panels, const FilterShape& shape)
      : mean(shape.channels * shape.filters),
        solid_mean(mean.size()),
        peak(mean.size()),
        tap_magnitude(shape.taps * shape.filters),
        tap_sum(tap_magnitude.size()),
        near_zeros(shape.filters) {
    const int64_t panel_width = PanelFormatOf<float>().width;
    RunWide([&] {
      for (int64_t first = 0; first < shape.filters; first += panel_width) {
        const int64_t width = std::min(panel_width, shape.filters - first);
        const float* panel = panels + first * shape.taps * shape.channels;
        for (int64_t c = 0; c < shape.channels; ++c) {
          for (int64_t j = 0; j < width; j += kBand)
            Add(panel + c * width + j, shape.channels * width, shape, c,
                first + j);
        }
      }
    });
  }

  // One channel of a band of filters, whose taps lie `stride` apart.
  void Add(const float* weights, int64_t stride, const FilterShape& shape,
           int64_t channel, int64_t filter) {
    const auto add = [&](const Band& band, std::vector<float>& array,
                         int64_t row) {
      Band total;
      Load(&array[row * shape.filters + filter], total);
      total += band;
      std::memcpy(&array[row * shape.filters + filter], &total, sizeof total);
    };
    const auto count = static_cast<float>(shape.taps);
    Band tap, average = {}, squares = {}, small = {};
    for (int64_t t = 0; t < shape.taps; ++t) {
      Load(weights + t * stride, tap);
      average += __builtin_elementwise_abs(tap);
    }
    average *= 1 / count;
    const Band inverse = 1 / (average + FLT_MIN);
    for (int64_t t = 0; t < shape.taps; ++t) {
      Load(weights + t * stride, tap);
      const Band share = tap * inverse;
      const Band magnitude = __builtin_elementwise_abs(share);
      squares += share * share;
      small -= __builtin_convertvector(magnitude < 1.0F / 64, Band);
      add(magnitude, tap_magnitude, t);
      add(share, tap_sum, t);
    }
    add(average, mean, channel);
    add(squares * (1 / count), peak, channel);
    add(2 * small > count ? Band{} : average, solid_mean, channel);
    add(average > 0 ? small : Band{}, near_zeros, 0);
  }

  // A kernel's mean magnitude; the same, or zero if most of its taps are nearly
  // zero; and its mean square over the square of the first.
  std::vector<float> mean;
  std::vector<float> solid_mean;
  std::vector<float> peak;
  // Sums over the channels, of weights over their kernel's mean magnitude.
  std::vector<float> tap_magnitude;
  std::vector<float> tap_sum;
  // The taps that are nearly zero in kernels that are not.
  std::vector<float> near_zeros;
};

// A channel that weighs less than this, among others of about 1, is dead.
constexpr float kDeadChannel = 0x1p-24F;

// For each filter, the inverse of its kernels' mean, with each channel's taken
// relative to `typical`. Zero for a filter too small to have any precision.
std::vector<float> InverseScales(const KernelSums& sums,
                                 const std::vector<float>& typical) {
  std::vector<float> scales(sums.near_zeros.size());
  float channels = 0;
  for (size_t c = 0; c < typical.size(); ++c) {
    if (typical[c] < kDeadChannel) continue;
    const float* mean = &sums.mean[c * scales.size()];
    const float inverse = 1 / typical[c];
    for (size_t f = 0; f < scales.size(); ++f) scales[f] += mean[f] * inverse;
    ++channels;
  }
  for (float& scale : scales)
    scale = scale > channels * 0x1p-110F ? channels / scale : 0;
  return scales;
}

// Returns false if too little of the typical magnitudes is left in `lower`.
bool ProfileChannels(const KernelSums& sums, const std::vector<float>& inverses,
                     const std::vector<float>& typical,
                     FilterProfile& profile) {
  // The terms of other channels make up for a kernel that is so much weaker.
  constexpr float kWeakestKernel = 8;
  float kept = 0, live = 0;
  for (size_t c = 0; c < typical.size(); ++c) {
    Band least = Band{} + typical[c], most = {}, inverse, mean, solid, peak;
    for (size_t f = 0; f < inverses.size(); f += kBand) {
      Load(&inverses[f], inverse);
      Load(&sums.mean[c * inverses.size() + f], mean);
      Load(&sums.peak[c * inverses.size() + f], peak);
      Load(&sums.solid_mean[c * inverses.size() + f], solid);
      mean *= inverse;
      solid *= kWeakestKernel * inverse;
      least = inverse > 0 && solid < least ? solid : least;
      most = mean * mean * peak > most ? mean * mean * peak : most;
    }
    const float lower = std::max(__builtin_reduce_min(least), kDeadChannel);
    const float upper =
        std::max(__builtin_reduce_max(most), 256 * kDeadChannel * kDeadChannel);
    profile.lower.push_back(lower);
    profile.lower_squared.push_back(lower * lower);
    profile.upper_squared.push_back(upper);
    if (typical[c] < kDeadChannel) continue;
    kept += lower / typical[c];
    ++live;
  }
  return kept > live / 2;
}

// Returns false if a filter is pruned. Its sum over a window then depends on
// where exactly the inputs lie. Trained filters have about 1% of such taps.
bool ProfileTaps(const KernelSums& sums, const std::vector<float>& inverses,
                 const FilterShape& shape, FilterProfile& profile) {
  constexpr float kWeakestTap = 1.5F;
  const auto channels = static_cast<float>(shape.channels);
  const auto taps = static_cast<float>(shape.taps);
  profile.tap_shares.assign(shape.taps, 1);
  for (int64_t f = 0; f < shape.filters; ++f) {
    if (inverses[f] == 0) continue;
    if (sums.near_zeros[f] > channels * taps / 16) return false;
    float squares = 0;
    for (int64_t t = 0, i = f; t < shape.taps; ++t, i += shape.filters) {
      profile.tap_shares[t] =
          std::min(profile.tap_shares[t],
                   kWeakestTap * sums.tap_magnitude[i] / channels);
      squares += sums.tap_sum[i] * sums.tap_sum[i];
    }
    profile.coherence =
        std::max(profile.coherence, std::sqrt(squares / taps) / channels);
  }
  return true;
}

}  // namespace

std::optional<FilterProfile> FilterProfile::Of(const float* panels,
                                               const FilterShape& shape) {
  if (shape.groups != 1 ||
      !WinogradPlan::MaySuit(shape.taps, shape.channels, shape.filters))
    return std::nullopt;
  const KernelSums sums(panels, shape);
  // Times any input that the guard lets pass, these do not overflow.
  if (!std::ranges::all_of(sums.mean, [](float x) { return x <= 0x1p32F; }))
    return std::nullopt;

  std::vector<float> typical(shape.channels, 1);
  std::vector<float> inverses = InverseScales(sums, typical);
  const auto live = static_cast<float>(
      std::max<int64_t>(1, shape.filters - std::ranges::count(inverses, 0)));
  for (int64_t c = 0; c < shape.channels; ++c) {
    Band sum = {}, inverse, mean;
    for (int64_t f = 0; f < shape.filters; f += kBand) {
      Load(&inverses[f], inverse);
      Load(&sums.mean[c * shape.filters + f], mean);
      sum += mean * inverse;
    }
    typical[c] = 0;
    for (int i = 0; i < kBand; ++i) typical[c] += sum[i] / live;
  }
  inverses = InverseScales(sums, typical);

  FilterProfile profile;
  if (!ProfileChannels(sums, inverses, typical, profile) ||
      !ProfileTaps(sums, inverses, shape, profile))
    return std::nullopt;
  return profile;
}

}  // namespace tenon::cpu
