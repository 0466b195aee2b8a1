#include "ops/sequence/optional_op.h"

namespace tenon::ops {

Status InferOptional(const Infer<OptionalOp>& node) {
  Fact& output = node.out.output;
  if (node.in.input != nullptr) {
    output = {node.in.input->type, node.in.input->shape};
  } else if (node.op.type && node.op.type->known()) {
    output.type = *node.op.type;
  } else {
    return Invalid("it needs an input or the attribute `type`");
  }
  output.type.optional = true;
  return Ok();
}

}  // namespace tenon::ops
