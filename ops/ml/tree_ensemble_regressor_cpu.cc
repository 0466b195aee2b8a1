#include <utility>

#include "ops/core/kernel.h"
#include "ops/ml/forest.h"
#include "ops/ml/scores.h"
#include "ops/ml/target_count.h"
#include "ops/ml/tree_ensemble_regressor_op.h"
#include "ops/ml/tree_lists.h"

namespace tenon::ops {

class TreeEnsembleRegressorCpu {
 public:
  using Plan = Forest::Plan;

  Status Create(const Setup<TreeEnsembleRegressorOp>& setup) {
    const TreeEnsembleRegressorOp& op = setup.op;
    const VoteLists votes{
        .prefix = "target_",
        .trees = op.target_treeids,
        .nodes = op.target_nodeids,
        .targets = op.target_ids,
        .weights = {op.target_weights, op.target_weights_as_tensor}};
    TENON_ASSIGN(ForestDescription trees,
                 ReadTreeLists(NodeLists(op), votes,
                               {op.base_values, op.base_values_as_tensor}));
    trees.targets = TargetCount(op.n_targets, op.target_ids);
    // The spec lists the names in the order of this enum.
    trees.aggregate =
        static_cast<ForestDescription::Aggregate>(op.aggregate_function);
    TENON_ASSIGN(forest_, Forest::Build(std::move(trees)));
    return Ok();
  }

  Result<Plan> Reshape(const Call<TreeEnsembleRegressorOp>& call) const {
    return forest_.PlanFor(call.in.x);
  }

  Status Run(const Call<TreeEnsembleRegressorOp>& call,
             const Plan& /*plan*/) const {
    forest_.Evaluate(call.in.x, call.out.y, call);
    Transform(PostTransformOf(call.op), call.out.y, call.pool);
    return Ok();
  }

 private:
  Forest forest_;
};

}  // namespace tenon::ops
