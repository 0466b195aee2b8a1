#include "ops/core/expected_shape.h"
#include "ops/norm/instance_normalization_op.h"

namespace tenon::ops {

Status InferInstanceNormalization(const Infer<InstanceNormalizationOp>& node) {
  const Dim channels = node.in.input.dims()[1];
  TENON_TRY(ExpectShape("scale", &node.in.scale, {channels}));
  TENON_TRY(ExpectShape("B", &node.in.b, {channels}));
  node.out.output.shape = node.in.input.shape;
  return Ok();
}

}  // namespace tenon::ops
