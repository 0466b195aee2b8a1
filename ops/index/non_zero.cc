#include "ops/index/non_zero_op.h"

namespace tenon::ops {

Status InferNonZero(const Infer<NonZeroOp>& node) {
  const std::optional<Dims>& shape = node.in.x.shape;
  node.out.y.shape =
      Dims{shape ? std::ssize(*shape) : Dim::Unknown(), Dim::Unknown()};
  return Ok();
}

}  // namespace tenon::ops
