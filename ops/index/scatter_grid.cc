#include <optional>

#include "ops/index/index_shapes.h"
#include "ops/index/scatter_grid_op.h"

namespace tenon::ops {

Status InferScatterGrid(const Infer<ScatterGridOp>& node) {
  const auto& [data, updates, grid, coordinates] = node.in;
  if (coordinates.size() > data.rank()) {
    return Invalid(coordinates.size(), " coordinates are too many for data ",
                   data.dims());
  }
  if (std::optional<Dims> shape = grid.Integers()) {
    if (shape->empty()) return Invalid("the grid must have an axis");
    for (const Fact& each : coordinates)
      TENON_TRY(CheckBroadcastsTo(each.dims(), *shape));
    shape->append(data.dims().slice(coordinates.size()));
    TENON_TRY(CheckUpdates(updates.dims(), *shape));
  }
  return InferSameAs(node, data);
}

}  // namespace tenon::ops
