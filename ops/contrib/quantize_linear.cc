#include "ops/contrib/quantize_linear_op.h"
#include "ops/quant/quantize_linear_op.h"

namespace tenon::ops {

Status InferQuantizeLinear(
    const Infer<domain_com_microsoft::QuantizeLinearOp>& node) {
  const ops::QuantizeLinearOp standard = {.axis = node.op.axis};
  return ops::QuantizeLinearOp::kBehavior.relation(&standard, node);
}

Result<ValueIds> ExpandQuantizeLinear(
    const Expansion<domain_com_microsoft::QuantizeLinearOp>& node,
    Rewriter& rewriter) {
  return ValueIds{rewriter.Emit(
      ops::QuantizeLinearOp{.axis = node.op.axis},
      {node.in.x, node.in.y_scale, OrNone(node.in.y_zero_point)})};
}

}  // namespace tenon::ops
