#include "ops/quant/dequantized_mean_op.h"

namespace tenon::ops {

Status InferDequantizedMean(const Infer<DequantizedMeanOp>& node) {
  const Dims& x = node.in.x.dims();
  Dims y(node.op.keepdims ? x.size() : 2, 1);
  y[0] = x[0];
  y.back() = x.back();
  node.out.y.shape = y;
  return Ok();
}

}  // namespace tenon::ops
