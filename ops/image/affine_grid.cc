#include <optional>

#include "ops/image/affine_grid_op.h"
#include "ops/tensor/stated_shape.h"

namespace tenon::ops {

Status InferAffineGrid(const Infer<AffineGridOp>& node) {
  TENON_ASSIGN(const std::optional<Dims> size, StatedShape(node.in.size));
  if (!size) return Ok();
  const int64_t axes = std::ssize(*size) - 2;
  if (axes != 2 && axes != 3) {
    return Invalid("size must have 4 or 5 values, but it is ", *size);
  }
  const Dims& theta = node.in.theta.dims();
  const Dim batch = (*size)[0];
  if (Conflict(theta[0], batch) || Conflict(theta[1], axes) ||
      Conflict(theta[2], axes + 1)) {
    return Invalid("for size ", *size, ", theta must have shape ",
                   Dims{batch, axes, axes + 1}, ", not ", theta);
  }
  Dims grid = {Unify(theta[0], batch)};
  grid.append(size->slice(2));
  grid.push_back(axes);
  node.out.grid.shape = grid;
  return Ok();
}

}  // namespace tenon::ops
