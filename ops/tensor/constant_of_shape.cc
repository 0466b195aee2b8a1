#include "ops/tensor/constant_of_shape_op.h"
#include "ops/tensor/stated_shape.h"

namespace tenon::ops {

Status InferConstantOfShape(const Infer<ConstantOfShapeOp>& node) {
  const std::optional<Tensor>& value = node.op.value;
  if (value && value->size() != 1) {
    return Invalid("value must have one element, but is ", *value);
  }
  node.out.output.type = {value ? value->type() : ElementType::kFloat32};
  TENON_ASSIGN(node.out.output.shape, StatedShape(node.in.input));
  return Ok();
}

}  // namespace tenon::ops
