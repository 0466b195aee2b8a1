#include "ops/norm/channel_vector.h"
#include "ops/norm/instance_normalization_op.h"

namespace tenon::ops {

Status InferInstanceNormalization(const Infer<InstanceNormalizationOp>& node) {
  const Dim channels = node.in.input.dims()[1];
  TENON_TRY(CheckChannelVector("scale", node.in.scale, channels));
  TENON_TRY(CheckChannelVector("B", node.in.b, channels));
  node.out.output.shape = node.in.input.shape;
  return Ok();
}

}  // namespace tenon::ops
