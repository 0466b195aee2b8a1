#include "ops/quant/dequantize_linear_op.h"
#include "ops/quant/granularity.h"

namespace tenon::ops {

Status InferDequantizeLinear(const Infer<DequantizeLinearOp>& node) {
  node.out.y.type = {node.op.output_dtype != 0
                         ? static_cast<ElementType>(node.op.output_dtype)
                         : node.in.x_scale.type.element};
  node.out.y.shape = node.in.x.shape;
  return CheckGranularity(node.in.x, node.in.x_scale, node.in.x_zero_point,
                          node.op.axis, node.op.block_size);
}

// With one scale, the axis plays no part.
bool PermuteDequantizeLinear(const Permuting<DequantizeLinearOp>& node,
                             Rewriter& rewriter) {
  return rewriter.fact(node.in.x_scale).size() == 1 && node.op.block_size == 0;
}

}  // namespace tenon::ops
