#include "ops/core/window/deformation.h"
#include "ops/fused/channel_last_deform_conv_op.h"
#include "ops/nn/channel_last.h"
#include "ops/nn/deform_conv_op.h"

namespace tenon::ops {

Status InferDeformConv(const Infer<DeformConvOp>& node) {
  return InferDeformation(node, Channels::kFirst);
}

Result<ValueIds> ExpandDeformConv(const Expansion<DeformConvOp>& node,
                                  Rewriter& rewriter) {
  const auto& [x, w, offset, bias, mask] = node.in;
  const ValueId y = rewriter.Emit(
      SlidingWindow::Of(node.op).CopyTo(ChannelLastDeformConvOp{
          .group = node.op.group, .offset_group = node.op.offset_group}),
      {ToChannelLast(rewriter, x), w, ToChannelLast(rewriter, offset),
       OrNone(bias),
       mask != nullptr ? ToChannelLast(rewriter, *mask) : kNoValue});
  return ValueIds{ToChannelFirst(rewriter, y)};
}

}  // namespace tenon::ops
