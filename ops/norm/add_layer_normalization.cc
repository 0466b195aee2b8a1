#include "ops/norm/add_layer_normalization_op.h"

namespace tenon::ops {

Status InferAddLayerNormalization(const Infer<AddLayerNormalizationOp>& node) {
  Dims shape = node.in.x.dims();
  for (const Fact* addend : {node.in.x_bias, &node.in.skip}) {
    if (addend == nullptr) continue;
    TENON_ASSIGN(shape, BroadcastShapes(shape, addend->dims()));
  }
  if (shape.empty()) return Invalid("the sum must have an axis");
  TENON_TRY(CheckBroadcastsTo(node.in.scale.dims(), shape).At("input scale"));
  if (node.in.b != nullptr) {
    TENON_TRY(CheckBroadcastsTo(node.in.b->dims(), shape).At("input B"));
  }
  node.out.y.shape = shape;
  if (node.out.sum != nullptr) node.out.sum->shape = shape;
  return Ok();
}

}  // namespace tenon::ops
