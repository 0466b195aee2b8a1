#include "ops/quant/dynamic_quantize_linear_op.h"

namespace tenon::ops {

Status InferDynamicQuantizeLinear(const Infer<DynamicQuantizeLinearOp>& node) {
  node.out.y.shape = node.in.x.shape;
  node.out.y_scale.shape = Dims();
  node.out.y_zero_point.shape = Dims();
  return Ok();
}

}  // namespace tenon::ops
