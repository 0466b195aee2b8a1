#include "ops/contrib/skip.h"
#include "ops/contrib/skip_simplified_layer_normalization_op.h"
#include "ops/norm/rms_normalization_op.h"

namespace tenon::ops {

Status InferSkipSimplifiedLayerNormalization(
    const Infer<SkipSimplifiedLayerNormalizationOp>& node) {
  return InferSkip(node);
}

Result<ValueIds> ExpandSkipSimplifiedLayerNormalization(
    const Expansion<SkipSimplifiedLayerNormalizationOp>& node,
    Rewriter& rewriter) {
  const ValueId sum = SkipSum(node, rewriter);
  const ValueId output = rewriter.Emit(
      RMSNormalizationOp{.epsilon = node.op.epsilon}, {sum, node.in.gamma});
  return ValueIds{output, kNoValue, kNoValue, sum};
}

}  // namespace tenon::ops
