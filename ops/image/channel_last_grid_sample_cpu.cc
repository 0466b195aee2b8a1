#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/cpu/resample/blend_pixels.h"
#include "ops/cpu/resample/sampler.h"
#include "ops/image/channel_last_grid_sample_op.h"
#include "ops/image/grid_position.h"

namespace tenon::ops {

template <typename T>
class ChannelLastGridSampleCpu {
 public:
  // With weights, each thread has room for one point's sample.
  struct Plan {
    cpu::Sampler sampler;
    uint64_t thread_bytes;
    uint64_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<ChannelLastGridSampleOp>& call) const {
    const Shape& x = call.in.x.shape();
    const uint64_t bytes = call.in.weights != nullptr
                               ? RoundUp(x[3] * sizeof(float), kAlignment)
                               : 0;
    return Plan{{x.slice(1, 3), {Filter::Kind::kLinear}, BorderOf(call.op)},
                bytes,
                call.pool.threads() * bytes};
  }

  Status Run(const Call<ChannelLastGridSampleOp>& call,
             const Plan& plan) const {
    const Shape& grid = call.in.grid.shape();
    const int64_t rows = grid[0] * grid[1];
    const int64_t grain = GrainFor(4 * grid[2] * call.in.x.shape()[3]);
    call.pool.ForEach(CeilDiv(rows, grain), [&](int64_t task, int thread) {
      auto* sample =
          reinterpret_cast<float*>(call.scratch + thread * plan.thread_bytes);
      const int64_t end = std::min(rows, (task + 1) * grain);
      for (int64_t row = task * grain; row < end; ++row)
        SampleRow(call, plan.sampler, row, sample);
    });
    return Ok();
  }

 private:
  // `row` counts the grid's rows through the whole batch.
  static void SampleRow(const Call<ChannelLastGridSampleOp>& call,
                        const cpu::Sampler& sampler, int64_t row,
                        float* sample) {
    const Shape &x = call.in.x.shape(), &shape = call.in.grid.shape();
    const int64_t height = x[1], width = x[2], channels = x[3];
    const int64_t points = shape[2];
    const bool align = call.op.align_corners;
    const float* const image =
        call.in.x.data<float>() + row / shape[1] * height * width * channels;
    const float* const grid = call.in.grid.data<float>();
    const float* const weights = DataOrNull<float>(call.in.weights);
    float* const y = call.out.y.mutable_data<float>();
    if (weights != nullptr) std::fill_n(y + row * channels, channels, 0);
    for (int64_t point = row * points; point < (row + 1) * points; ++point) {
      const double position[] = {ToPixels(grid[2 * point + 1], height, align),
                                 ToPixels(grid[2 * point], width, align)};
      WeightedPixel neighbours[4];
      cpu::BlendPixels(sampler.Find(position, neighbours), image, channels,
                       nullptr,
                       weights != nullptr ? sample : y + point * channels);
      if (weights == nullptr) continue;
      const WeightedPixel term[] = {{0, weights[point]}};
      float* const sum = y + row * channels;
      cpu::BlendPixels(term, sample, channels, sum, sum);
    }
  }
};

}  // namespace tenon::ops
