#include "ops/core/expected_shape.h"
#include "ops/image/channel_last_grid_sample_op.h"

namespace tenon::ops {

Status InferChannelLastGridSample(const Infer<ChannelLastGridSampleOp>& node) {
  const Dims &x = node.in.x.dims(), &grid = node.in.grid.dims();
  TENON_TRY(ExpectShape("grid", &node.in.grid, {x[0], grid[1], grid[2], 2}));
  TENON_TRY(
      ExpectShape("weights", node.in.weights, {grid[0], 1, grid[1], grid[2]}));
  const Dim columns = node.in.weights != nullptr ? 1 : grid[2];
  node.out.y.shape = Dims{Unify(x[0], grid[0]), grid[1], columns, x[3]};
  return Ok();
}

}  // namespace tenon::ops
