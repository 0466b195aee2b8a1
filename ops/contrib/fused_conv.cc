#include "ops/contrib/add_if_given.h"
#include "ops/contrib/fused_conv_op.h"
#include "ops/contrib/named_activation.h"
#include "ops/core/expected_shape.h"
#include "ops/core/window/sliding_window.h"
#include "ops/nn/conv_op.h"

namespace tenon::ops {

Status InferFusedConv(const Infer<FusedConvOp>& node) {
  TENON_ASSIGN(
      node.out.y.shape,
      ConvShape(SlidingWindow::Of(node.op), node.op.group, node.in.x.dims(),
                node.in.w.dims(), node.in.b, Channels::kFirst));
  return ExpectShape("Z", node.in.z, node.out.y.dims());
}

Result<ValueIds> ExpandFusedConv(const Expansion<FusedConvOp>& node,
                                 Rewriter& rewriter) {
  const auto& [op, in, out] = node;
  const ValueId conv =
      rewriter.Emit(SlidingWindow::Of(op).CopyTo(ConvOp{.group = op.group}),
                    {in.x, in.w, OrNone(in.b)});
  TENON_ASSIGN(const ValueId y,
               Activated(rewriter, AddIfGiven(rewriter, conv, in.z),
                         op.activation, op.activation_params));
  return ValueIds{y};
}

}  // namespace tenon::ops
