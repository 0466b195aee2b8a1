#include "ops/contrib/inverse_rms.h"
#include "ops/contrib/skip.h"
#include "ops/contrib/skip_simplified_layer_normalization_op.h"
#include "ops/norm/rms_normalization_op.h"
#include "ops/shape/shape_op.h"
#include "ops/tensor/constant_of_shape_op.h"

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
  ValueId mean = kNoValue, inverse = kNoValue;
  if (node.out.mean != nullptr || node.out.inv_std_var != nullptr)
    inverse = InverseRms(rewriter, sum, {-1}, node.op.epsilon);
  if (node.out.mean != nullptr)
    mean = rewriter.Emit(ConstantOfShapeOp{},
                         {rewriter.Emit(ShapeOp{}, {inverse})});
  if (node.out.inv_std_var == nullptr) inverse = kNoValue;
  return ValueIds{output, mean, inverse, sum};
}

}  // namespace tenon::ops
