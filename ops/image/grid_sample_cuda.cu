#include "ops/core/kernel.h"
#include "ops/cuda/any_array.h"
#include "ops/cuda/launch.h"
#include "ops/cuda/sampler.h"
#include "ops/image/grid_position.h"
#include "ops/image/grid_sample_op.h"
#include "ops/image/interpolated.h"

namespace tenon::ops {

template <typename T>
struct GridSampleCuda {
  Status Run(const Call<GridSampleOp>& call) const {
    using cuda::kChannelsOfThread;
    const Shape& shape = call.in.x.shape();
    TENON_ASSIGN(const cuda::Sampler sampler,
                 cuda::Sampler::Of(shape.slice(2), {FilterKindOf(call.op.mode)},
                                   BorderOf(call.op)));
    const int64_t channels = shape[1],
                  runs = CeilDiv(channels, kChannelsOfThread);
    const int64_t pixels = Product(shape.slice(2)),
                  points = Product(call.out.y.shape().slice(2));
    const bool align = call.op.align_corners;
    const auto grid = cuda::AnyArray::Of(&call.in.grid);
    const T* const x = call.in.x.data<T>();
    T* const y = call.out.y.mutable_data<T>();
    return cuda::ForEach(
        call.stream, shape[0] * runs * points, [=] __device__(int64_t i) {
          const int64_t point = i % points, image = i / points / runs;
          const int64_t first = i / points % runs * kChannelsOfThread;
          const int64_t plane = image * channels + first;
          const auto position = [&](int axis) -> double {
            const int64_t at =
                (image * points + point + 1) * sampler.axes - 1 - axis;
            const int64_t extent = sampler.extents[axis];
            return grid.type == ElementType::kFloat64
                       ? ToPixels(grid.As<double, double>(at), extent, align)
                       : ToPixels(grid.Read<float>(at), extent, align);
          };
          double sums[kChannelsOfThread] = {};
          sampler.Add<T>(position,
                         {x + plane * pixels, channels - first, 1, pixels},
                         sums);
#pragma unroll
          for (int c = 0; c < kChannelsOfThread; ++c) {
            if (first + c < channels)
              y[(plane + c) * points + point] = cuda::Narrow<T>(sums[c]);
          }
        });
  }
};

}  // namespace tenon::ops
