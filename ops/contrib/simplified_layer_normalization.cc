#include "ops/contrib/simplified_layer_normalization_op.h"
#include "ops/norm/rms_normalization_op.h"

namespace tenon::ops {

Result<ValueIds> ExpandSimplifiedLayerNormalization(
    const Expansion<SimplifiedLayerNormalizationOp>& node, Rewriter& rewriter) {
  return ValueIds{rewriter.Emit(
      RMSNormalizationOp{.axis = node.op.axis, .epsilon = node.op.epsilon},
      {node.in.x, node.in.scale})};
}

}  // namespace tenon::ops
