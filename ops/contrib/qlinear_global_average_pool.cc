#include "ops/contrib/qlinear_global_average_pool_op.h"
#include "ops/contrib/quantized.h"
#include "ops/nn/channel_last.h"
#include "ops/nn/global_average_pool_op.h"

namespace tenon::ops {

Status InferQLinearGlobalAveragePool(
    const Infer<QLinearGlobalAveragePoolOp>& node) {
  const Dims& x = node.in.x.dims();
  const size_t channels = node.op.channels_last ? x.size() - 1 : 1;
  Dims y(x.size(), 1);
  y[0] = x[0];
  y[channels] = x[channels];
  node.out.y.shape = y;
  return Ok();
}

Result<ValueIds> ExpandQLinearGlobalAveragePool(
    const Expansion<QLinearGlobalAveragePoolOp>& node, Rewriter& rewriter) {
  const auto& in = node.in;
  TENON_ASSIGN(const ValueId x,
               Dequantized(rewriter, in.x, in.x_scale, in.x_zero_point));
  const GlobalAveragePoolOp pool;
  const ValueId y =
      node.op.channels_last
          ? ToChannelLast(rewriter,
                          rewriter.Emit(pool, {ToChannelFirst(rewriter, x)}))
          : rewriter.Emit(pool, {x});
  return Quantized(rewriter, y, in.y_scale, in.y_zero_point, in.x);
}

}  // namespace tenon::ops
