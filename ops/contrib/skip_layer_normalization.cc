#include "ops/contrib/skip.h"
#include "ops/contrib/skip_layer_normalization_op.h"
#include "ops/core/expected_shape.h"
#include "ops/norm/layer_normalization_op.h"

namespace tenon::ops {

Status InferSkipLayerNormalization(
    const Infer<SkipLayerNormalizationOp>& node) {
  TENON_TRY(InferSkip(node));
  return ExpectShape("beta", node.in.beta, node.in.gamma.dims());
}

Result<ValueIds> ExpandSkipLayerNormalization(
    const Expansion<SkipLayerNormalizationOp>& node, Rewriter& rewriter) {
  const ValueId sum = SkipSum(node, rewriter);
  ValueIds outputs = rewriter.Emit(
      LayerNormalizationOp{.epsilon = node.op.epsilon},
      {sum, node.in.gamma, OrNone(node.in.beta)},
      {true, node.out.mean != nullptr, node.out.inv_std_var != nullptr});
  outputs.resize(3, kNoValue);
  outputs.push_back(sum);
  return outputs;
}

}  // namespace tenon::ops
