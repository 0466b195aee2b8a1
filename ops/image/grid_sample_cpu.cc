#include <algorithm>
#include <cmath>
#include <span>
#include <type_traits>

#include "ops/core/kernel.h"
#include "ops/cpu/resample/sampler.h"
#include "ops/image/grid_position.h"
#include "ops/image/grid_sample_op.h"
#include "ops/image/interpolated.h"

namespace tenon::ops {
namespace {

using Neighbours = std::span<const WeightedPixel>;

// Points are taken in blocks, whose neighbours are found once for all channels.
constexpr int64_t kBlockPoints = 1024;

struct GridPlan {
  cpu::Sampler sampler;
  int64_t block_points;
  uint64_t scratch_bytes;
};

GridPlan MakePlan(const Call<GridSampleOp>& call) {
  constexpr int64_t kBlockPixels = 16 * kBlockPoints;
  const cpu::Sampler sampler(call.in.x.shape().slice(2),
                             {FilterKindOf(call.op.mode)}, BorderOf(call.op));
  const int64_t pixels = sampler.most_pixels();
  const int64_t points =
      std::clamp<int64_t>(kBlockPixels / pixels, 1, kBlockPoints);
  return {sampler, points,
          ArrayBytes<WeightedPixel>(call.pool.threads() * points * pixels)};
}

// `point` counts through the whole batch.
void Locate(const Call<GridSampleOp>& call, int64_t point,
            SmallVector<double>& position) {
  const Tensor& grid = call.in.grid;
  for (size_t axis = 0; axis < position.size(); ++axis) {
    const int64_t element = (point + 1) * position.size() - 1 - axis;
    const int64_t extent = call.in.x.shape()[axis + 2];
    const bool align = call.op.align_corners;
    position[axis] = grid.type() == ElementType::kFloat64
                         ? ToPixels(grid.data<double>()[element], extent, align)
                         : ToPixels(grid.data<float>()[element], extent, align);
  }
}

// Calls `sample(points, source, target)` for each block and channel, with the
// elements at which that channel of X and that block of Y start.
void ForEachBlock(
    const Call<GridSampleOp>& call, const GridPlan& plan,
    FunctionRef<void(std::span<const Neighbours>, int64_t, int64_t)> sample) {
  const Shape& x = call.in.x.shape();
  const int64_t pixels = Product(x.slice(2));
  const int64_t points = Product(call.out.y.shape().slice(2));
  const int64_t blocks = CeilDiv(points, plan.block_points);
  const int64_t room = plan.block_points * plan.sampler.most_pixels();
  call.pool.ForEach(x[0] * blocks, [&](int64_t task, int thread) {
    const int64_t image = task / blocks;
    const int64_t first = task % blocks * plan.block_points;
    const size_t count = std::min(plan.block_points, points - first);
    auto* storage =
        reinterpret_cast<WeightedPixel*>(call.scratch) + thread * room;
    Neighbours found[kBlockPoints];
    SmallVector<double> position(x.size() - 2);
    for (size_t i = 0; i < count; ++i) {
      Locate(call, image * points + first + i, position);
      found[i] = plan.sampler.Find(position.data(), storage);
      storage += found[i].size();
    }
    for (int64_t plane = image * x[1]; plane < (image + 1) * x[1]; ++plane) {
      sample({found, count}, plane * pixels, plane * points + first);
    }
  });
}

// Rounds towards zero, but not a whole number that a sum has just missed.
double Truncate(double sum) {
  constexpr double kSumError = 1e-14;
  const double whole = std::rint(sum);
  return std::abs(sum - whole) <= kSumError * std::abs(whole) ? whole
                                                              : std::trunc(sum);
}

template <typename T>
double Sum(Neighbours neighbours, const T* values, int64_t stride) {
  double sum = 0;
#pragma clang loop vectorize(disable) unroll(disable)
  for (const auto& [pixel, weight] : neighbours) {
    sum += weight * values[pixel * stride];
  }
  return sum;
}

template <typename T>
T Interpolate(Neighbours neighbours, const T* image) {
  using Part = PartsOf<T>::Part;
  if constexpr (std::is_floating_point_v<T>) {
    // Most points of a bilinear sampling.
    if (neighbours.size() == 4) {
      const auto term = [&](int i) {
        return neighbours[i].weight * image[neighbours[i].pixel];
      };
      return (term(0) + term(1)) + (term(2) + term(3));
    }
  }
  if (neighbours.empty()) return T();
  // Exact even for integers that a double cannot hold.
  if (neighbours.size() == 1 && neighbours[0].weight == 1) {
    return image[neighbours[0].pixel];
  }
  if constexpr (std::is_same_v<T, bool>) {
    return Sum(neighbours, image, 1) != 0;
  } else if constexpr (std::is_integral_v<T>) {
    return Saturate<T>(Truncate(Sum(neighbours, image, 1)));
  } else if constexpr (std::is_floating_point_v<T>) {
    return Sum(neighbours, image, 1);
  } else if constexpr (std::is_floating_point_v<Part>) {
    const Part* parts = reinterpret_cast<const Part*>(image);
    return {static_cast<Part>(Sum(neighbours, parts, 2)),
            static_cast<Part>(Sum(neighbours, parts + 1, 2))};
  } else {
    return T();
  }
}

}  // namespace

template <typename T>
struct GridSampleCpu {
  using Plan = GridPlan;

  Result<Plan> Reshape(const Call<GridSampleOp>& call) const {
    return MakePlan(call);
  }

  Status Run(const Call<GridSampleOp>& call, const Plan& plan) const {
    const T* const x = call.in.x.data<T>();
    T* const y = call.out.y.mutable_data<T>();
    ForEachBlock(call, plan,
                 [&](std::span<const Neighbours> points, int64_t source,
                     int64_t target) {
                   for (const Neighbours neighbours : points) {
                     y[target++] = Interpolate(neighbours, x + source);
                   }
                 });
    return Ok();
  }
};

}  // namespace tenon::ops
