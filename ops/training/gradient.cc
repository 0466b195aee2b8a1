#include "ops/training/gradient_op.h"

namespace tenon::ops {

Status InferGradient(const Infer<GradientOp>& node) {
  if (node.out.outputs.size() > node.in.inputs.size()) {
    return Invalid("there are more derivatives than inputs");
  }
  for (size_t i = 0; i < node.out.outputs.size(); ++i) {
    node.out.outputs[i] = {node.in.inputs[i].type, node.in.inputs[i].shape};
  }
  return Ok();
}

Result<ValueIds> RefuseGradient(const Expansion<GradientOp>& node,
                                Rewriter& /*rewriter*/) {
  return Unsupported(
      "Tenon does not differentiate graphs: export the gradient of `",
      node.op.y, "` as ordinary operators");
}

}  // namespace tenon::ops
