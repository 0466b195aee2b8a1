#include "ops/norm/mean_variance_normalization_op.h"

namespace tenon::ops {

Status InferMeanVarianceNormalization(
    const Infer<MeanVarianceNormalizationOp>& node) {
  node.out.y.shape = node.in.x.shape;
  return MarkAxes(node.op.axes, node.in.x.rank()).status();
}

}  // namespace tenon::ops
