#include "ops/norm/layer_normalization_op.h"

namespace tenon::ops {

Status InferLayerNormalization(const Infer<LayerNormalizationOp>& node) {
  const Dims& shape = node.in.x.dims();
  TENON_TRY(CheckBroadcastsTo(node.in.scale.dims(), shape).At("input Scale"));
  if (node.in.b != nullptr) {
    TENON_TRY(CheckBroadcastsTo(node.in.b->dims(), shape).At("input B"));
  }
  node.out.y.shape = shape;

  const ElementType stash_type = node.op.stash_type;
  for (Fact* statistic : {node.out.mean, node.out.inv_std_dev}) {
    if (statistic == nullptr) continue;
    if (stash_type != ElementType::kFloat32 &&
        stash_type != ElementType::kBFloat16) {
      return Invalid("stash_type must be float32 or bfloat16, not ",
                     stash_type);
    }
    statistic->shape = Dims(shape.slice(0, node.op.axis.In(shape.size())));
    statistic->shape->resize(shape.size(), 1);
  }
  return Ok();
}

}  // namespace tenon::ops
