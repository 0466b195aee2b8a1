#include <optional>
#include <utility>

#include "ops/core/kernel.h"
#include "ops/ml/forest.h"
#include "ops/ml/scores.h"
#include "ops/ml/tree_ensemble_classifier_op.h"
#include "ops/ml/tree_lists.h"
#include "ops/text/vocabulary.h"

namespace tenon::ops {
namespace {

// If two classes share one sum, what their scores add up to: one for a random
// forest's probability, and zero for a boosted margin.
std::optional<float> SharedTotal(const ForestDescription& trees,
                                 PostTransform transform) {
  if (trees.targets != 2) return std::nullopt;
  bool is_probability = TakesProbabilities(transform);
  for (const ForestDescription::Vote& vote : trees.votes) {
    if (vote.target != 0) return std::nullopt;
    is_probability &= vote.weight >= 0;
  }
  return is_probability ? 1 : 0;
}

}  // namespace

class TreeEnsembleClassifierCpu {
 public:
  using Plan = Forest::Plan;

  Status Create(const Setup<TreeEnsembleClassifierOp>& setup) {
    const TreeEnsembleClassifierOp& op = setup.op;
    labels_ =
        Vocabulary{op.classlabels_int64s, op.classlabels_strings}.ToTensor();
    const VoteLists votes{
        .prefix = "class_",
        .trees = op.class_treeids,
        .nodes = op.class_nodeids,
        .targets = op.class_ids,
        .weights = {op.class_weights, op.class_weights_as_tensor}};
    TENON_ASSIGN(ForestDescription trees,
                 ReadTreeLists(NodeLists(op), votes,
                               {op.base_values, op.base_values_as_tensor}));
    trees.targets = labels_.size();
    shared_total_ = SharedTotal(trees, PostTransformOf(op));
    if (trees.targets == 2 && trees.base_values.size() == 1) {
      trees.base_values.push_back(0);
    }
    TENON_ASSIGN(forest_, Forest::Build(std::move(trees)));
    return Ok();
  }

  Result<Plan> Reshape(const Call<TreeEnsembleClassifierOp>& call) const {
    return forest_.PlanFor(call.in.x);
  }

  Status Run(const Call<TreeEnsembleClassifierOp>& call,
             const Plan& /*plan*/) const {
    Tensor& scores = call.out.z;
    forest_.Evaluate(call.in.x, scores, call);
    if (shared_total_) {
      float* z = scores.mutable_data<float>();
      for (const float* end = z + scores.size(); z != end; z += 2) {
        z[1] = z[0];
        z[0] = *shared_total_ - z[1];
      }
    }
    SetTopLabels(labels_, scores, call.out.y, call.pool);
    Transform(PostTransformOf(call.op), scores, call.pool);
    return Ok();
  }

 private:
  Tensor labels_;
  std::optional<float> shared_total_;
  Forest forest_;
};

}  // namespace tenon::ops
