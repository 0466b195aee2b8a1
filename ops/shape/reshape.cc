#include "ops/shape/reshape_op.h"
#include "ops/shape/target_shape.h"

namespace tenon::ops {

Status InferReshape(const Infer<ReshapeOp>& node) {
  const std::optional<Dims> target = node.in.shape.Integers();
  if (!target) return Ok();
  const auto shift = node.op.allowzero ? std::nullopt : std::optional(0);
  TENON_ASSIGN(node.out.reshaped.shape,
               ResolveTargetShape(node.in.data.shape, *target, shift));
  return Ok();
}

}  // namespace tenon::ops
