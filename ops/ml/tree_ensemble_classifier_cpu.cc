#include <cstdint>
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

// A forest of two classes whose weights all name one, and so make one sum. That
// sum speaks for the second class, whichever they name.
struct SingleSum {
  static std::optional<SingleSum> Of(const ForestDescription& trees,
                                     PostTransform transform) {
    if (trees.targets != 2) return std::nullopt;
    const bool names_second =
        !trees.votes.empty() && trees.votes[0].target == 1;
    // Then the first class has a score of its own.
    if (names_second && trees.base_values.size() > 1) return std::nullopt;
    bool is_probability = TakesProbabilities(transform);
    for (const ForestDescription::Vote& vote : trees.votes) {
      if (vote.target != (names_second ? 1 : 0)) return std::nullopt;
      is_probability &= vote.weight >= 0;
    }
    return SingleSum{names_second, is_probability ? 1.0F : 0.0F};
  }

  // Gives each class its share of the total.
  void Split(Tensor& scores) const {
    float* z = scores.mutable_data<float>();
    for (const float* end = z + scores.size(); z != end; z += 2) {
      if (!names_second) z[1] = z[0];
      z[0] = total - z[1];
    }
  }

  bool names_second;
  // What the two scores add up to: one for a random forest's probability, and
  // zero for a boosted margin.
  float total;
};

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
    single_sum_ = SingleSum::Of(trees, PostTransformOf(op));
    if (auto& bases = trees.base_values;
        trees.targets == 2 && bases.size() == 1) {
      bases.insert(NamesSecond() ? bases.begin() : bases.end(), 0);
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
    if (single_sum_) single_sum_->Split(scores);
    SetTopLabels(labels_, scores, call.out.y, call.pool);
    if (NamesSecond()) {
      // The first class has no weights, so its share only decides the label.
      float* z = scores.mutable_data<float>();
      for (int64_t i = 0; i < scores.size(); i += 2) z[i] = 0;
    }
    Transform(PostTransformOf(call.op), scores, call.pool);
    return Ok();
  }

 private:
  bool NamesSecond() const { return single_sum_ && single_sum_->names_second; }

  Tensor labels_;
  std::optional<SingleSum> single_sum_;
  Forest forest_;
};

}  // namespace tenon::ops
