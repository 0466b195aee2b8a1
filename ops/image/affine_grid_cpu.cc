#include <algorithm>
#include <cstdint>

#include "ops/core/kernel.h"
#include "ops/image/affine_grid_op.h"
#include "ops/image/coordinates.h"

namespace tenon::ops {
namespace {

template <int kAxes, typename T>
void FillLine(Coordinates x, int64_t width, const double* slopes,
              const double* shifts, T* __restrict points) {
  // Vectors can convert integers of 32 bits, but not of 64.
  for (int64_t first = 0; first < width; first += INT32_MAX) {
    const auto count =
        static_cast<int32_t>(std::min<int64_t>(width - first, INT32_MAX));
    for (int32_t i = 0; i < count; ++i) {
      const double position = x[static_cast<double>(first) + i];
      for (int axis = 0; axis < kAxes; ++axis)
        *points++ = slopes[axis] * position + shifts[axis];
    }
  }
}

}  // namespace

template <typename T>
struct AffineGridCpu {
  Status Run(const Call<AffineGridOp>& call) const {
    const Shape& shape = call.out.grid.shape();
    const int64_t axes = shape.back();
    const int64_t depth = axes == 3 ? shape[1] : 1;
    const int64_t height = shape[axes - 1];
    const int64_t width = shape[axes];
    const Coordinates z(depth, call.op.align_corners);
    const Coordinates y(height, call.op.align_corners);
    const Coordinates x(width, call.op.align_corners);

    const auto fill_row = [&](int64_t row) {
      const int64_t plane = row / height;
      const T* map =
          call.in.theta.data<T>() + plane / depth * axes * (axes + 1);
      T* const points = call.out.grid.mutable_data<T>() + row * width * axes;
      double slopes[3], shifts[3];
      for (int64_t axis = 0; axis < axes; ++axis, map += axes + 1) {
        slopes[axis] = map[0];
        shifts[axis] = map[axes] + map[1] * y[row % height];
        if (axes == 3) shifts[axis] += map[2] * z[plane % depth];
      }
      axes == 3 ? FillLine<3>(x, width, slopes, shifts, points)
                : FillLine<2>(x, width, slopes, shifts, points);
    };
    call.pool.ForEachRange(shape[0] * depth * height, GrainFor(width * axes),
                           [&](int64_t begin, int64_t end) {
                             while (begin < end) fill_row(begin++);
                           });
    return Ok();
  }
};

}  // namespace tenon::ops
