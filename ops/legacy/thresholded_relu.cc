#include "ops/legacy/thresholded_relu_op.h"
#include "ops/math/thresholded_relu_op.h"

namespace tenon::ops {

Result<ValueIds> ExpandThresholdedRelu(
    const Expansion<domain_onnxruntime::ThresholdedReluOp>& node,
    Rewriter& rewriter) {
  return ValueIds{rewriter.Emit(ops::ThresholdedReluOp{.alpha = node.op.alpha},
                                {node.in.x})};
}

}  // namespace tenon::ops
