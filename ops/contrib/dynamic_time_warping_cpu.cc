#include <algorithm>
#include <cmath>
#include <cstdint>

#include "ops/contrib/dynamic_time_warping_op.h"
#include "ops/core/kernel.h"

namespace tenon::ops {

namespace {

struct Point {
  int64_t row;
  int64_t column;
};

// The least cost of a path to each point.
class Totals {
 public:
  Totals(const float* totals, int64_t columns)
      : totals_(totals), columns_(columns) {}

  float At(Point point) const {
    if (point.row >= 0 && point.column >= 0)
      return totals_[point.row * columns_ + point.column];
    return point.row < 0 && point.column < 0 ? 0 : INFINITY;
  }

  // As in Whisper, any tie goes to the left.
  Point Before(Point point) const {
    const Point up = {point.row - 1, point.column},
                left = {point.row, point.column - 1},
                both = {up.row, left.column};
    if (At(both) < At(up) && At(both) < At(left)) return both;
    return At(up) < At(both) && At(up) < At(left) ? up : left;
  }

 private:
  const float* totals_;
  int64_t columns_;
};

}  // namespace

struct DynamicTimeWarpingCpu {
  Status Run(const Call<DynamicTimeWarpingOp>& call) const {
    const Tensor& costs = call.in.input;
    const int64_t rows = costs.shape()[costs.rank() - 2],
                  columns = costs.shape().back();
    TENON_ASSIGN(Tensor sums, costs.Clone());
    float* const sum = sums.mutable_data<float>();
    const Totals totals(sum, columns);
    for (int64_t i = 0; i < sums.size(); ++i)
      sum[i] += totals.At(totals.Before({i / columns, i % columns}));

    const auto walk_back = [&](auto visit) {
      for (Point at = {rows - 1, columns - 1}; std::min(at.row, at.column) >= 0;
           at = totals.Before(at))
        visit(at);
    };
    int64_t length = 0;
    walk_back([&](Point /*at*/) { ++length; });
    TENON_ASSIGN(Tensor path,
                 Tensor::Allocate(ElementType::kInt32, {2, length}));
    int32_t* next = path.mutable_data<int32_t>() + length;
    walk_back([&](Point at) {
      *--next = static_cast<int32_t>(at.row);
      next[length] = static_cast<int32_t>(at.column);
    });
    call.out.output = path;
    return Ok();
  }
};

}  // namespace tenon::ops
