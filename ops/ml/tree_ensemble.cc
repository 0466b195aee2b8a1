#include "ops/ml/samples.h"
#include "ops/ml/target_count.h"
#include "ops/ml/tree_ensemble_op.h"

namespace tenon::ops {

Status InferTreeEnsemble(const Infer<TreeEnsembleOp>& node) {
  node.out.y.shape =
      Dims{SampleCount(node.in.x),
           TargetCount(node.op.n_targets, node.op.leaf_targetids)};
  return Ok();
}

}  // namespace tenon::ops
