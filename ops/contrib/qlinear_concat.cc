#include "ops/contrib/qlinear_concat_op.h"
#include "ops/contrib/quantized.h"
#include "ops/tensor/concat_op.h"

namespace tenon::ops {

Status InferQLinearConcat(const Infer<QLinearConcatOp>& node) {
  const auto& inputs = node.in.inputs;
  if (inputs.size() % 3 != 0)
    return Invalid(
        "each tensor must be followed by its scale and its zero point");
  SmallVector<const Fact*> tensors;
  const ValueType codes = node.in.y_zero_point.type;
  for (size_t i = 0; i < inputs.size(); i += 3) {
    if (inputs[i].type != codes || inputs[i + 2].type != codes)
      return Invalid(
          "each tensor and zero point must have the type of `Y_zero_point`, ",
          codes);
    if (inputs[i + 1].type.element != ElementType::kFloat32)
      return Invalid("each scale must be float32, not ", inputs[i + 1].type);
    tensors.push_back(&inputs[i]);
  }
  const ConcatOp concat = {.axis = node.op.axis};
  return ConcatOp::kBehavior.relation(&concat,
                                      {tensors, node.outputs, node.infer_body});
}

Result<ValueIds> ExpandQLinearConcat(const Expansion<QLinearConcatOp>& node,
                                     Rewriter& rewriter) {
  const auto& in = node.in;
  ValueIds parts;
  for (size_t i = 0; i < in.inputs.size(); i += 3) {
    TENON_ASSIGN(const ValueId part,
                 Dequantized(rewriter, in.inputs[i], in.inputs[i + 1],
                             &in.inputs[i + 2]));
    parts.push_back(part);
  }
  const ValueId y = rewriter.Emit(ConcatOp{.axis = node.op.axis}, parts);
  return Quantized(rewriter, y, in.y_scale, &in.y_zero_point, in.y_zero_point);
}

}  // namespace tenon::ops
