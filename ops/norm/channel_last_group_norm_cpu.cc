#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "ops/core/epilogue_of.h"
#include "ops/core/kernel.h"
#include "ops/cpu/normalize/channel_scaling.h"
#include "ops/cpu/reduce/column_moments.h"
#include "ops/norm/channel_last_group_norm_op.h"
#include "ops/norm/cpu_standardizer.h"

namespace tenon::ops {

template <typename T>
class ChannelLastGroupNormCpu {
 public:
  // Each image is measured in bands of pixels, which threads share. The scratch
  // space has each band's moments, and then each image's three coefficients,
  // for all channels.
  struct Plan {
    int64_t PixelsOfBand(int64_t band) const {
      return std::min(band_pixels, pixels - band * band_pixels);
    }
    uint64_t moments_bytes() const {
      return images * bands * channels * sizeof(cpu::Moments);
    }
    uint64_t scratch_bytes() const {
      return moments_bytes() + images * 3 * channels * sizeof(float);
    }

    int64_t images;
    int64_t pixels;
    int64_t channels;
    int64_t band_pixels;
    int64_t bands;
  };

  Result<Plan> Reshape(const Call<ChannelLastGroupNormOp>& call) const {
    constexpr int64_t kMostBands = 64, kShortestBand = 512;
    const Shape& x = call.in.x.shape();
    const int64_t pixels = Product(x.slice(1, x.size() - 1));
    const int64_t band_pixels =
        RoundUp(CeilDiv(pixels, kMostBands), kShortestBand);
    return Plan{x[0], pixels, x.back(), band_pixels,
                CeilDiv(pixels, band_pixels)};
  }

  Status Run(const Call<ChannelLastGroupNormOp>& call, const Plan& plan) const {
    auto* moments = reinterpret_cast<cpu::Moments*>(call.scratch);
    auto* tables =
        reinterpret_cast<float*>(call.scratch + plan.moments_bytes());
    Measure(call, plan, moments);
    call.pool.ForEach(plan.images, [&](int64_t image, int /*thread*/) {
      FillTable(call, plan, moments + image * plan.bands * plan.channels,
                tables + image * 3 * plan.channels);
    });
    Rescale(call, plan, tables);
    return Ok();
  }

 private:
  static void Measure(const Call<ChannelLastGroupNormOp>& call,
                      const Plan& plan, cpu::Moments* moments) {
    call.pool.ForEach(
        plan.images * plan.bands, [&](int64_t task, int /*thread*/) {
          const int64_t band = task % plan.bands;
          const int64_t first =
              task / plan.bands * plan.pixels + band * plan.band_pixels;
          cpu::ColumnMoments(call.in.x.data<float>() + first * plan.channels,
                             plan.PixelsOfBand(band), plan.channels,
                             moments + task * plan.channels);
        });
  }

  // Of `count` channels over all bands, from those of the first.
  static cpu::Moments Pool(const Plan& plan, const cpu::Moments* moments,
                           int64_t count) {
    const auto average = [&](auto term) {
      double total = 0;
      for (int64_t band = 0; band < plan.bands; ++band) {
        double sum = 0;
        for (int64_t i = 0; i < count; ++i)
          sum += term(moments[band * plan.channels + i]);
        total += sum * static_cast<double>(plan.PixelsOfBand(band));
      }
      return total / static_cast<double>(plan.pixels * count);
    };
    const double mean = average([](cpu::Moments each) { return each.mean; });
    return {mean, average([mean](cpu::Moments each) {
              return each.variance + (each.mean - mean) * (each.mean - mean);
            })};
  }

  static void FillTable(const Call<ChannelLastGroupNormOp>& call,
                        const Plan& plan, const cpu::Moments* moments,
                        float* table) {
    const int64_t group_size = plan.channels / call.op.num_groups;
    for (int64_t first = 0; first < plan.channels; first += group_size) {
      const cpu::Moments group = Pool(plan, moments + first, group_size);
      for (int64_t i = first; i < first + group_size; ++i) {
        Standardizing(group, call.op.epsilon, call.in.scale.data<float>()[i],
                      call.in.bias.data<float>()[i])
            .Round(table[i], table[plan.channels + i],
                   table[2 * plan.channels + i]);
      }
    }
  }

  static void Rescale(const Call<ChannelLastGroupNormOp>& call,
                      const Plan& plan, const float* tables) {
    const int64_t channels = plan.channels;
    const int64_t tile_pixels = CeilDiv(cpu::kCostlyGrain, channels);
    const int64_t tiles = CeilDiv(plan.pixels, tile_pixels);
    const Activation activation = ActivationOf(call.op.activation);
    call.pool.ForEach(plan.images * tiles, [&](int64_t task, int /*thread*/) {
      const int64_t image = task / tiles, first = task % tiles * tile_pixels;
      const int64_t offset = (image * plan.pixels + first) * channels;
      const float* const table = tables + image * 3 * channels;
      const cpu::ChannelScaling scaling = {table, table + channels,
                                           table + 2 * channels, activation};
      scaling.Run(
          call.in.x.data<float>() + offset,
          {call.out.y.mutable_data<float>() + offset,
           std::min(tile_pixels, plan.pixels - first), channels, channels});
    });
  }
};

}  // namespace tenon::ops
