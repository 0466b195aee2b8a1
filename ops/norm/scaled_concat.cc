#include "ops/core/expected_shape.h"
#include "ops/norm/scaled_concat_op.h"

namespace tenon::ops {

Status InferScaledConcat(const Infer<ScaledConcatOp>& node) {
  Dims shape = node.in.parts[0].dims();
  if (shape.empty()) return Invalid("cannot join scalars");
  Dim channels = 0;
  for (const Fact& part : node.in.parts) {
    shape.back() = Dim::Unknown();
    TENON_TRY(ExpectShape("parts", &part, shape));
    for (size_t axis = 0; axis < shape.size(); ++axis)
      shape[axis] = Unify(shape[axis], part.dims()[axis]);
    channels = channels + part.dims().back();
  }
  TENON_TRY(ExpectShape("scale", &node.in.scale, {channels}));
  TENON_TRY(ExpectShape("shift", &node.in.shift, {channels}));
  shape.back() = channels;
  node.out.y.shape = shape;
  return Ok();
}

}  // namespace tenon::ops
