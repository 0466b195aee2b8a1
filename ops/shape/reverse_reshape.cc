#include "ops/shape/reverse_reshape_op.h"
#include "ops/shape/target_shape.h"

namespace tenon::ops {

Status InferReverseReshape(const Infer<ReverseReshapeOp>& node) {
  const std::optional<Dims>& source = node.in.data.shape;
  const std::optional<Dims> target = node.in.shape.Integers();
  if (!target) return Ok();
  const int64_t shift = source ? std::ssize(*source) - std::ssize(*target) : 0;
  TENON_ASSIGN(node.out.reshaped.shape,
               ResolveTargetShape(source, *target, shift));
  return Ok();
}

}  // namespace tenon::ops
