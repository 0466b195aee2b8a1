#include "frontend/passes/keep_weights_narrow.h"

#include "frontend/passes/pattern.h"
#include "ops/fused/half_linear_op.h"
#include "ops/fused/linear_op.h"
#include "ops/tensor/cast_op.h"

namespace tenon::passes {

Status KeepWeightsNarrow(ir::Graph& graph, const PassContext& context) {
  const Pattern weights = AnyConstant();
  const Pattern linear = Is<ops::LinearOp>(Any(), Is<ops::CastOp>(weights));
  const auto rewrite = [=](const Match& match, Rewriter& rewriter) {
    const ElementType type = match.fact(weights).type.element;
    if ((type != ElementType::kFloat16 && type != ElementType::kBFloat16) ||
        match.fact(linear).type.element != ElementType::kFloat32)
      return kNoValue;
    const ir::Node& node = match.node(linear);
    ValueIds inputs = node.inputs;
    inputs[1] = match[weights];
    return rewriter.Emit(Op(ops::HalfLinearOp::kDef, node.op.attributes()),
                         inputs);
  };
  return ApplyRules(graph, context, {{linear, rewrite}});
}

}  // namespace tenon::passes
