#include "ops/contrib/qlinear_average_pool_op.h"
#include "ops/contrib/quantized.h"
#include "ops/core/window/sliding_window.h"
#include "ops/fused/channel_last_average_pool_op.h"
#include "ops/nn/channel_last.h"

namespace tenon::ops {

Status InferQLinearAveragePool(const Infer<QLinearAveragePoolOp>& node) {
  TENON_ASSIGN(
      node.out.y.shape,
      PoolShape(SlidingWindow::Of(node.op), node.in.x.dims(),
                node.op.channels_last ? Channels::kLast : Channels::kFirst));
  return Ok();
}

Result<ValueIds> ExpandQLinearAveragePool(
    const Expansion<QLinearAveragePoolOp>& node, Rewriter& rewriter) {
  const auto& in = node.in;
  TENON_ASSIGN(const ValueId x,
               Dequantized(rewriter, in.x, in.x_scale, in.x_zero_point));
  const auto pool = SlidingWindow::Of(node.op).CopyTo(
      ChannelLastAveragePoolOp{.count_include_pad = node.op.count_include_pad});
  const ValueId y =
      node.op.channels_last
          ? rewriter.Emit(pool, {x})
          : ToChannelFirst(rewriter,
                           rewriter.Emit(pool, {ToChannelLast(rewriter, x)}));
  return Quantized(rewriter, y, in.y_scale, in.y_zero_point, in.x);
}

}  // namespace tenon::ops
