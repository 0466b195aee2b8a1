#include "ops/sequence/optional_get_element_op.h"

namespace tenon::ops {

Status InferOptionalGetElement(const Infer<OptionalGetElementOp>& node) {
  node.out.output = {node.in.input.type, node.in.input.shape};
  node.out.output.type.optional = false;
  return Ok();
}

}  // namespace tenon::ops
