#include "ops/shape/unsqueeze_op.h"

namespace tenon::ops {

Status InferUnsqueeze(const Infer<UnsqueezeOp>& node) {
  const std::optional<Dims> listed = node.in.axes.Integers();
  if (!listed) return Ok();
  Dims& shape = node.out.expanded.shape.emplace(
      node.in.data.rank() + listed->size(), Dim::Unknown());
  const std::optional<Shape> axes = ToNumbers(*listed);
  if (!axes) return Ok();
  TENON_ASSIGN(const SmallVector<bool> inserted, MarkAxes(*axes, shape.size()));
  const Dim* next = node.in.data.dims().begin();
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    shape[axis] = inserted[axis] ? 1 : *next++;
  }
  return Ok();
}

}  // namespace tenon::ops
