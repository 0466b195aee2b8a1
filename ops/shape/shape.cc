#include "ops/shape/shape_op.h"
#include "ops/shape/shape_range.h"

namespace tenon::ops {

Status InferShape(const Infer<ShapeOp>& node) {
  const std::optional<Dims> extents = ShapeElements(node);
  node.out.shape.shape = Dims{extents ? std::ssize(*extents) : Dim::Unknown()};
  return Ok();
}

std::optional<Dims> ShapeElements(const Infer<ShapeOp>& node) {
  if (!node.in.data.shape) return std::nullopt;
  return Dims(ShapeRange(node.in.data.dims(), node.op.start, node.op.end));
}

}  // namespace tenon::ops
