#include "ops/ml/samples.h"
#include "ops/ml/target_count.h"
#include "ops/ml/tree_ensemble_regressor_op.h"

namespace tenon::ops {

Status InferTreeEnsembleRegressor(const Infer<TreeEnsembleRegressorOp>& node) {
  node.out.y.shape = Dims{SampleCount(node.in.x),
                          TargetCount(node.op.n_targets, node.op.target_ids)};
  return Ok();
}

}  // namespace tenon::ops
