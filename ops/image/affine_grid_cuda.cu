#include "ops/core/kernel.h"
#include "ops/cuda/any_array.h"
#include "ops/cuda/launch.h"
#include "ops/image/affine_grid_op.h"
#include "ops/image/coordinates.h"

namespace tenon::ops {

struct AffineGridCuda {
  Status Run(const Call<AffineGridOp>& call) const {
    const Shape& shape = call.out.grid.shape();
    const int64_t axes = shape.back(), depth = axes == 3 ? shape[1] : 1;
    const int64_t height = shape[axes - 1], width = shape[axes];
    const bool align = call.op.align_corners;
    const Coordinates z(depth, align), y(height, align), x(width, align);
    const auto theta = cuda::AnyArray::Of(&call.in.theta);
    const auto grid = cuda::AnyFloats::Of(&call.out.grid);
    return cuda::ForEach(
        call.stream, call.out.grid.size(), [=] __device__(int64_t i) {
          const int64_t point = i / axes, row = point / width,
                        plane = row / height;
          const auto map = [&](int64_t column) {
            return theta.Read<double>(
                (plane / depth * axes + i % axes) * (axes + 1) + column);
          };
          double shift = map(axes) + map(1) * y[row % height];
          if (axes == 3) shift += map(2) * z[plane % depth];
          grid.Write(i, map(0) * x[point % width] + shift);
        });
  }
};

}  // namespace tenon::ops
