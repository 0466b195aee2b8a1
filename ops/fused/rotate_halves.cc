#include "ops/fused/rotate_halves_op.h"

namespace tenon::ops {

Status InferRotateHalves(const Infer<RotateHalvesOp>& node) {
  const auto& [x, cos, sin] = node.in;
  const Dim size = x.dims().back();
  if (Conflict(size, FloorDivide(size, 2) * 2) ||
      Conflict(size, cos.dims().back()) || Conflict(size, sin.dims().back()))
    return Invalid("the last extents of ", x, ", ", cos, " and ", sin,
                   " must be equal and even");
  TENON_ASSIGN(const Dims angles, BroadcastShapes(cos.dims(), sin.dims()));
  TENON_ASSIGN(node.out.y.shape, BroadcastShapes(x.dims(), angles));
  return Ok();
}

}  // namespace tenon::ops
