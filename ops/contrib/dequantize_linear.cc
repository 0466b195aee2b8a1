#include "ops/contrib/dequantize_linear_op.h"
#include "ops/quant/dequantize_linear_op.h"

namespace tenon::ops {

Result<ValueIds> ExpandDequantizeLinear(
    const Expansion<domain_com_microsoft::DequantizeLinearOp>& node,
    Rewriter& rewriter) {
  return ValueIds{rewriter.Emit(
      ops::DequantizeLinearOp{.axis = node.op.axis},
      {node.in.x, node.in.x_scale, OrNone(node.in.x_zero_point)})};
}

}  // namespace tenon::ops
