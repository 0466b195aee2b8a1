#include <string>
#include <utility>

#include "ops/image/grid_sample_op.h"

namespace tenon::ops {

Status InferGridSample(const Infer<GridSampleOp>& node) {
  const Dims& x = node.in.x.dims();
  const Dims& grid = node.in.grid.dims();
  if (node.in.x.type.element == ElementType::kString &&
      node.op.mode != GridSampleOp::Mode::kNearest) {
    return Invalid("strings cannot be interpolated");
  }
  if (grid.size() != x.size() || Conflict(grid[0], x[0]) ||
      Conflict(grid.back(), std::ssize(x) - 2)) {
    return Invalid("images of shape ", x, " need a grid of rank ", x.size(),
                   " and shape [", x[0], ",...,", x.size() - 2, "], not ",
                   grid);
  }
  Dims y = {Unify(x[0], grid[0]), x[1]};
  y.append(grid.slice(1, grid.size() - 1));
  node.out.y.shape = y;
  return Ok();
}

Result<ValueIds> RenamePlanarModes(Draft node, Rewriter& rewriter) {
  const std::string& mode = node.attributes.Get<std::string>("mode");
  if (mode.starts_with("bi")) node.attributes.Set("mode", mode.substr(2));
  return rewriter.Finish(std::move(node));
}

}  // namespace tenon::ops
