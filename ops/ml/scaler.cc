#include "ops/ml/samples.h"
#include "ops/ml/scaler_op.h"

namespace tenon::ops {

Status InferScaler(const Infer<ScalerOp>& node) {
  node.out.y.shape = node.in.x.shape;
  TENON_TRY(CheckPerFeature("offset", node.op.offset.size(), node.in.x));
  return CheckPerFeature("scale", node.op.scale.size(), node.in.x);
}

}  // namespace tenon::ops
