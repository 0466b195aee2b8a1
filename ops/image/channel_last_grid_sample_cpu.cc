#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cpu/resample/blend_pixels.h"
#include "ops/cpu/resample/sampler.h"
#include "ops/image/channel_last_grid_sample_op.h"
#include "ops/image/grid_position.h"

namespace tenon::ops {

template <typename T>
struct ChannelLastGridSampleCpu {
  Status Run(const Call<ChannelLastGridSampleOp>& call) const {
    const Shape &x = call.in.x.shape(), &y = call.out.y.shape();
    const int64_t height = x[1], width = x[2], channels = x[3];
    const int64_t points = y[1] * y[2];
    const bool align = call.op.align_corners;
    const cpu::Sampler sampler(x.slice(1, 3), {Filter::Kind::kLinear},
                               BorderOf(call.op));
    const float* const images = call.in.x.data<float>();
    const float* const grid = call.in.grid.data<float>();
    float* const results = call.out.y.mutable_data<float>();
    const auto sample = [&](int64_t begin, int64_t end) {
      for (int64_t point = begin; point < end; ++point) {
        const double position[] = {ToPixels(grid[2 * point + 1], height, align),
                                   ToPixels(grid[2 * point], width, align)};
        WeightedPixel neighbours[4];
        cpu::BlendPixels(sampler.Find(position, neighbours),
                         images + point / points * height * width * channels,
                         channels, nullptr, results + point * channels);
      }
    };
    call.pool.ForEachRange(y[0] * points, GrainFor(4 * channels), sample);
    return Ok();
  }
};

}  // namespace tenon::ops
