#include "ops/tensor/eye_like_op.h"

namespace tenon::ops {

Status InferEyeLike(const Infer<EyeLikeOp>& node) {
  const Fact& input = node.in.input;
  node.out.output.type = {node.op.dtype.value_or(input.type.element)};
  node.out.output.shape = input.shape.value_or(Dims(2, Dim::Unknown()));
  return Ok();
}

}  // namespace tenon::ops
