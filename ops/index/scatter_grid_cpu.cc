#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ops/core/kernel.h"
#include "ops/index/cpu_scatter.h"
#include "ops/index/positions.h"
#include "ops/index/scatter_grid_op.h"

namespace tenon::ops {

class ScatterGridCpu {
 public:
  // The scratch space has the position of each point of the grid, and then the
  // coordinates, each counted from the front and multiplied by its stride.
  struct Plan {
    struct Coordinate {
      int64_t start;  // In the scratch space, in elements.
      Shape strides;  // Along the axes of the grid.
    };

    Shape grid;
    std::vector<Coordinate> coordinates;
    uint64_t scratch_bytes;
  };

  Result<Plan> Reshape(const Call<ScatterGridOp>& call) const {
    Plan plan = {Shape(call.in.grid.values<int64_t>())};
    int64_t next = Product(plan.grid);
    for (const Tensor& each : call.in.coordinates) {
      Shape shape(plan.grid.size() - each.rank(), 1);
      shape.append(each.shape());
      Shape strides = Strides(shape);
      for (size_t axis = 0; axis < shape.size(); ++axis) {
        if (shape[axis] == 1) strides[axis] = 0;
      }
      plan.coordinates.push_back({next, strides});
      next += each.size();
    }
    TENON_ASSIGN(plan.scratch_bytes, CheckedBytes(ElementType::kInt64, {next}));
    return plan;
  }

  Status Run(const Call<ScatterGridOp>& call, const Plan& plan) const {
    auto* const table = reinterpret_cast<int64_t*>(call.scratch);
    const size_t points = Product(plan.grid);
    if (points > 0) {
      TENON_TRY(ScaleCoordinates(call, plan, table));
      SumCoordinates(plan, table);
    }
    const Scattering scattering = {call.in.data, call.in.updates,
                                   ScatterReduction::kNone};
    scattering.Run({table, points}, call.out.output, nullptr, call.pool);
    return Ok();
  }

 private:
  static Status ScaleCoordinates(const Call<ScatterGridOp>& call,
                                 const Plan& plan, int64_t* table) {
    const Shape& data = call.in.data.shape();
    const Shape strides = Strides(data.slice(0, plan.coordinates.size()));
    for (size_t axis = 0; axis < strides.size(); ++axis) {
      const Tensor& given = call.in.coordinates[axis];
      int64_t* const own = table + plan.coordinates[axis].start;
      TENON_TRY(
          AxisPositions(given, data, axis, reinterpret_cast<std::byte*>(own))
              .status());
      for (int64_t& each : std::span(own, given.size())) each *= strides[axis];
    }
    return Ok();
  }

  // A row of the grid at a time, since most coordinates are the same along it.
  static void SumCoordinates(const Plan& plan, int64_t* table) {
    const int64_t length = plan.grid.back();
    Shape index(plan.grid.size() - 1, 0);
    for (int64_t *row = table, *end = table + Product(plan.grid); row < end;
         row += length) {
      int64_t shared = 0;
      std::fill_n(row, length, 0);
      for (const auto& [start, strides] : plan.coordinates) {
        const int64_t* own = table + start;
        for (size_t axis = 0; axis < index.size(); ++axis)
          own += index[axis] * strides[axis];
        if (strides.back() == 0) {
          shared += *own;
        } else {
          for (int64_t i = 0; i < length; ++i) row[i] += own[i];
        }
      }
      for (int64_t i = 0; i < length; ++i) row[i] += shared;
      for (size_t axis = index.size();
           axis-- > 0 && ++index[axis] == plan.grid[axis];)
        index[axis] = 0;
    }
  }
};

}  // namespace tenon::ops
