#include "ops/cpu/conv/filter_profile.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <span>

#include "ops/cpu/conv/winograd_plan.h"
#include "ops/cpu/gemm/block_product.h"
#include "ops/cpu/wide_loop.h"
#include "runtime/base/shape.h"

namespace tenon::cpu {
namespace {

// Filters are taken so many at a time. Every panel's width is a multiple.
constexpr int64_t kBand = 8;
using Band = float __attribute__((vector_size(kBand * sizeof(float))));

// Sums over the channels, of weights over their kernel's mean magnitude.
struct TapSums {
  Band magnitude;
  Band sum;
};

struct KernelSums {
  Band mean_magnitude;
  // The same, or zero if most of the taps are nearly zero.
  Band solid_mean;
  // The mean square, over the square of the mean magnitude.
  Band peak;
};

// Of one layer of a band of filters. A loud pixel is in one layer only, so no
// other can make up for a weak tap.
struct LayerSums {
  // The taps that are nearly zero in kernels that are not.
  Band near_zeros;
  TapSums taps[kMostWinogradTaps];
};

// One channel of a band of filters, whose taps lie `stride` apart.
[[gnu::always_inline]] inline void AddKernel(const float* weights,
                                             int64_t stride, int64_t taps,
                                             KernelSums& kernel,
                                             LayerSums& layer) {
  constexpr int64_t kPrefetchDistance = 128;
  const auto count = static_cast<float>(taps);
  // The stride is often a large power of two, at which the taps would evict
  // each other from the cache before their second use.
  Band copy[kMostWinogradTaps];
  Band average = {}, squares = {};
  for (int64_t t = 0; t < taps; ++t, weights += stride) {
    Band tap;
    std::memcpy(&tap, weights, sizeof tap);
    __builtin_prefetch(weights + kPrefetchDistance);
    copy[t] = tap;
    average += __builtin_elementwise_abs(tap);
  }
  average *= 1 / count;
  const Band inverse = 1 / (average + FLT_MIN);
  decltype(average < 0) small_count = {};
  for (int64_t t = 0; t < taps; ++t) {
    const Band share = copy[t] * inverse;
    const Band magnitude = __builtin_elementwise_abs(share);
    squares += share * share;
    small_count -= magnitude < 1.0F / 64;
    layer.taps[t].magnitude += magnitude;
    layer.taps[t].sum += share;
  }
  const Band small = __builtin_convertvector(small_count, Band);
  kernel = {average, 2 * small > count ? Band{} : average,
            squares * (1 / count)};
  layer.near_zeros += average > 0 ? small : Band{};
}

// The sums of a whole convolution, in memory that the caller owns.
struct ConvSums {
  static uint64_t Bytes(const FilterShape& shape, int64_t layer_count) {
    return shape.filters / kBand *
           (sizeof(Band) + layer_count * sizeof(LayerSums) +
            shape.channels * sizeof(KernelSums));
  }

  ConvSums(const float* panels, const FilterShape& shape, int64_t layer_count,
           std::byte* memory, ThreadPool& pool)
      : layer_channels(shape.channels / layer_count),
        inverse_scales(reinterpret_cast<Band*>(memory), shape.filters / kBand),
        layers(reinterpret_cast<LayerSums*>(inverse_scales.data() + bands()),
               layer_count * bands()),
        kernels(reinterpret_cast<KernelSums*>(layers.data() + layers.size())) {
    std::memset(layers.data(), 0, layers.size_bytes());
    const int64_t width = PanelFormatOf<float>().width;
    pool.ForEach(CeilDiv(shape.filters, width), [&](int64_t panel, int) {
      const int64_t first = panel * width;
      RunWide([&] {
        AddPanel(panels + first * shape.taps * shape.channels, shape,
                 first / kBand, std::min(width, shape.filters - first) / kBand);
      });
    });
  }

  [[gnu::always_inline]] void AddPanel(const float* weights, FilterShape shape,
                                       int64_t first_band,
                                       int64_t count) const {
    const int64_t stride = layer_channels * count * kBand;
    for (int64_t c = 0; c < shape.channels; ++c) {
      if (c > 0 && c % layer_channels == 0)
        weights += (shape.taps - 1) * stride;
      LayerSums* const layer = &layers[c / layer_channels * bands()];
      for (int64_t b = first_band; b < first_band + count; ++b) {
        AddKernel(weights, stride, shape.taps, kernels[c * bands() + b],
                  layer[b]);
        weights += kBand;
      }
    }
  }

  size_t bands() const { return inverse_scales.size(); }

  int64_t layer_channels;
  // See SetInverseScales.
  std::span<Band> inverse_scales;
  // In [layers, bands] and [channels, bands].
  std::span<LayerSums> layers;
  KernelSums* kernels;
};

// A channel that weighs less than this, among others of about 1, is dead.
constexpr float kDeadChannel = 0x1p-24F;

// For each filter, the inverse of its kernels' mean, with each channel's taken
// relative to `typical`. Zero for a filter too small to have any precision.
void SetInverseScales(const ConvSums& sums, std::span<const float> typical) {
  // Until the end, these hold the sums.
  for (Band& inverse_scale : sums.inverse_scales) inverse_scale = Band{};
  float channels = 0;
  for (size_t c = 0; c < typical.size(); ++c) {
    if (typical[c] < kDeadChannel) continue;
    const KernelSums* kernel = &sums.kernels[c * sums.bands()];
    const float inverse = 1 / typical[c];
    for (Band& inverse_scale : sums.inverse_scales)
      inverse_scale += kernel++->mean_magnitude * inverse;
    ++channels;
  }
  for (Band& inverse_scale : sums.inverse_scales) {
    const Band sum = inverse_scale;
    inverse_scale = sum > channels * 0x1p-110F ? channels / sum : Band{};
  }
}

// Each channel's mean magnitude, relative to the filters' scales. Returns false
// if a kernel could overflow, times an input that the guard lets pass.
bool FindTypical(const ConvSums& sums, std::span<float> typical) {
  decltype(Band{} < 0) live_count = {}, in_range = ~live_count;
  for (const Band& inverse_scale : sums.inverse_scales)
    live_count -= inverse_scale != 0;
  const auto live =
      static_cast<float>(std::max<int>(1, __builtin_reduce_add(live_count)));
  const KernelSums* kernel = sums.kernels;
  for (float& mean : typical) {
    Band sum = {};
    for (const Band& inverse_scale : sums.inverse_scales) {
      in_range &= kernel->mean_magnitude <= 0x1p32F;
      sum += kernel++->mean_magnitude * inverse_scale;
    }
    mean = 0;
    for (int i = 0; i < kBand; ++i) mean += sum[i] / live;
  }
  return __builtin_reduce_and(in_range) != 0;
}

// A filter may be so much weaker than its profile in a whole tap or layer.
constexpr float kWeakestPart = 1.5F;

// The share of the typical magnitudes that every filter comes near, over all
// the channels of one layer. It is 1 if there is no other layer.
float LayerShare(const ConvSums& sums, std::span<const float> typical,
                 size_t first_channel) {
  Band least = Band{} + 1;
  for (size_t band = 0; band < sums.bands(); ++band) {
    Band sum = {};
    float live = 0;
    for (size_t c = first_channel; c < first_channel + sums.layer_channels;
         ++c) {
      if (typical[c] < kDeadChannel) continue;
      sum += sums.kernels[c * sums.bands() + band].mean_magnitude / typical[c];
      ++live;
    }
    if (live == 0) return 1;
    const Band inverse = sums.inverse_scales[band];
    const Band share = sum * inverse * (kWeakestPart / live);
    least = inverse > 0 && share < least ? share : least;
  }
  return __builtin_reduce_min(least);
}

// Returns false if too little of the typical magnitudes is left in `lower`.
// The profile has its coherence by now.
bool ProfileChannels(const ConvSums& sums, std::span<const float> typical,
                     FilterProfile& profile) {
  // The terms of the layer's other channels make up for a kernel that is so
  // much weaker.
  constexpr float kWeakestKernel = 8;
  float kept = 0, live = 0, layer_share = 1;
  const KernelSums* kernel = sums.kernels;
  for (size_t c = 0; c < typical.size(); ++c) {
    if (c % sums.layer_channels == 0)
      layer_share = LayerShare(sums, typical, c);
    Band least = Band{} + layer_share * typical[c], most = {};
    for (const Band& inverse : sums.inverse_scales) {
      const Band mean = kernel->mean_magnitude * inverse;
      const Band solid = kernel->solid_mean * (kWeakestKernel * inverse);
      const Band square = mean * mean * kernel->peak;
      least = inverse > 0 && solid < least ? solid : least;
      most = square > most ? square : most;
      ++kernel;
    }
    const float lower = std::max(__builtin_reduce_min(least), kDeadChannel);
    profile.lower[c] = lower;
    profile.lower_squared[c] = lower * lower;
    profile.upper_squared[c] =
        std::max(__builtin_reduce_max(most), 256 * kDeadChannel * kDeadChannel);
    if (typical[c] < kDeadChannel) continue;
    // The guard judges by `lower` how far terms pile up. This bounds what that
    // misses in the filters whose layer is not weak.
    const float piled = profile.coherence * typical[c];
    profile.upper_squared[c] += (1 - layer_share * layer_share) * piled *
                                piled * static_cast<float>(sums.layer_channels);
    kept += lower / typical[c];
    ++live;
  }
  return kept > live / 2;
}

// Returns false if a filter is pruned. Its sum over a window then depends on
// where exactly the inputs lie. Trained filters have about 1% of such taps.
bool ProfileTaps(const ConvSums& sums, const FilterShape& shape,
                 FilterProfile& profile) {
  const auto channels = static_cast<float>(sums.layer_channels);
  const auto taps = static_cast<float>(shape.taps);
  for (size_t index = 0; index < sums.layers.size(); ++index) {
    const LayerSums& layer = sums.layers[index];
    for (int i = 0; i < kBand; ++i) {
      // `lower` already counts on nothing from a layer of zeros.
      const auto is_zero = [&](const TapSums& tap) {
        return tap.magnitude[i] == 0;
      };
      if (sums.inverse_scales[index % sums.bands()][i] == 0 ||
          std::all_of(layer.taps, layer.taps + shape.taps, is_zero))
        continue;
      if (layer.near_zeros[i] > channels * taps / 16) return false;
      float squares = 0;
      for (int64_t t = 0; t < shape.taps; ++t) {
        const TapSums& tap = layer.taps[t];
        profile.tap_shares[t] = std::min(
            profile.tap_shares[t], kWeakestPart * tap.magnitude[i] / channels);
        squares += tap.sum[i] * tap.sum[i];
      }
      profile.coherence =
          std::max(profile.coherence, std::sqrt(squares / taps) / channels);
    }
  }
  return true;
}

// The arrays of a stored profile follow this. One that is missing has no taps.
struct StoredHead {
  size_t channels = 0;
  size_t taps = 0;
  float coherence = 0;
};

}  // namespace

std::optional<FilterProfile> FilterProfile::Of(const float* panels,
                                               const FilterShape& packed,
                                               const Window& window,
                                               ThreadPool& pool,
                                               const Allocator& allocator) {
  const auto axes = WinogradAxes::Of(window, packed.channels, packed.filters);
  if (packed.groups != 1 || !axes) return std::nullopt;
  // The zeros that fill the last panel count as filters that are too small.
  const int64_t layers = axes->deep.kernel;
  const FilterShape shape = {
      .filters = RoundUp(packed.filters, PanelFormatOf<float>().lanes),
      .channels = layers * packed.channels,
      .taps = packed.taps / layers};
  // During a load, these are pages that an earlier layer's weights have left.
  // Without memory the convolution is direct, which needs no profile.
  const Result<Buffer> memory =
      allocator.Allocate(ConvSums::Bytes(shape, layers));
  if (!memory.ok()) return std::nullopt;
  const ConvSums sums(panels, shape, layers, memory->get(), pool);

  std::vector<float> typical(shape.channels, 1);
  SetInverseScales(sums, typical);
  if (!FindTypical(sums, typical)) return std::nullopt;
  SetInverseScales(sums, typical);

  FilterProfile profile = {.lower = std::vector<float>(shape.channels),
                           .lower_squared = std::vector<float>(shape.channels),
                           .upper_squared = std::vector<float>(shape.channels),
                           .tap_shares = std::vector<float>(shape.taps, 1)};
  if (!ProfileTaps(sums, shape, profile) ||
      !ProfileChannels(sums, typical, profile))
    return std::nullopt;
  return profile;
}

Result<Buffer> FilterProfile::Store(const std::optional<FilterProfile>& profile,
                                    const Allocator& allocator) {
  StoredHead head;
  if (profile)
    head = {profile->lower.size(), profile->tap_shares.size(),
            profile->coherence};
  TENON_ASSIGN(Buffer bytes, allocator.Allocate(
                                 sizeof head + (3 * head.channels + head.taps) *
                                                   sizeof(float)));
  std::memcpy(bytes.get(), &head, sizeof head);
  if (!profile) return bytes;
  auto* next = reinterpret_cast<float*>(bytes.get() + sizeof head);
  for (const std::vector<float>* array :
       {&profile->lower, &profile->lower_squared, &profile->upper_squared,
        &profile->tap_shares})
    next = std::ranges::copy(*array, next).out;
  return bytes;
}

std::optional<FilterProfile> FilterProfile::Restore(const std::byte* bytes) {
  StoredHead head;
  std::memcpy(&head, bytes, sizeof head);
  if (head.taps == 0) return std::nullopt;
  const auto* next = reinterpret_cast<const float*>(bytes + sizeof head);
  const auto take = [&](size_t count) {
    next += count;
    return std::vector<float>(next - count, next);
  };
  return FilterProfile{take(head.channels), take(head.channels),
                       take(head.channels), take(head.taps), head.coherence};
}

}  // namespace tenon::cpu
