#include "ops/core/window/deformation.h"
#include "ops/fused/channel_last_deform_conv_op.h"

namespace tenon::ops {

Status InferChannelLastDeformConv(const Infer<ChannelLastDeformConvOp>& node) {
  return InferDeformation(node, Channels::kLast);
}

}  // namespace tenon::ops
