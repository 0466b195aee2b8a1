#include "ops/legacy/layer_normalization_op.h"
#include "ops/norm/layer_normalization_op.h"

namespace tenon::ops {

Status InferLayerNormalization(
    const Infer<domain_onnxruntime::LayerNormalizationOp>& node) {
  const ops::LayerNormalizationOp standard = {.axis = node.op.axis};
  return ops::LayerNormalizationOp::kBehavior.relation(&standard, node);
}

Result<ValueIds> ExpandLayerNormalization(
    const Expansion<domain_onnxruntime::LayerNormalizationOp>& node,
    Rewriter& rewriter) {
  const auto& [op, in, out] = node;
  return rewriter.Emit(
      ops::LayerNormalizationOp{.axis = op.axis, .epsilon = op.epsilon},
      {in.x, in.scale, OrNone(in.b)},
      {true, out.mean != nullptr, out.inv_std_dev != nullptr});
}

}  // namespace tenon::ops
