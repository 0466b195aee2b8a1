#include <cmath>
#include <utility>
#include <vector>

#include "ops/core/kernel.h"
#include "ops/ml/forest.h"
#include "ops/ml/samples.h"
#include "ops/ml/scores.h"
#include "ops/ml/target_count.h"
#include "ops/ml/tree_ensemble_op.h"

namespace tenon::ops {
namespace {

Status CheckNodeLists(const TreeEnsembleOp& op) {
  const int64_t count = op.nodes_modes.size();
  if (op.nodes_modes.type() != ElementType::kUint8) {
    return Invalid("`nodes_modes` must be uint8, but is ", op.nodes_modes);
  }
  TENON_TRY(CheckLength("nodes_splits", op.nodes_splits.size(), count));
  for (const auto& [name, list] :
       {std::pair("nodes_featureids", &op.nodes_featureids),
        std::pair("nodes_truenodeids", &op.nodes_truenodeids),
        std::pair("nodes_trueleafs", &op.nodes_trueleafs),
        std::pair("nodes_falsenodeids", &op.nodes_falsenodeids),
        std::pair("nodes_falseleafs", &op.nodes_falseleafs)}) {
    TENON_TRY(CheckLength(name, list->size(), count));
  }
  if (op.nodes_missing_value_tracks_true.empty()) return Ok();
  return CheckLength("nodes_missing_value_tracks_true",
                     op.nodes_missing_value_tracks_true.size(), count);
}

// In the description, the leaves come after the branches.
Result<int64_t> Position(const TreeEnsembleOp& op, int64_t id, bool is_leaf) {
  const int64_t branches = op.nodes_modes.size();
  if (id < 0 || id >= (is_leaf ? std::ssize(op.leaf_targetids) : branches)) {
    return Invalid("there is no ", is_leaf ? "leaf " : "node ", id);
  }
  return is_leaf ? branches + id : id;
}

Status ReadBranches(const TreeEnsembleOp& op, ForestDescription& forest) {
  using Mode = ForestDescription::Mode;
  TENON_TRY(CheckNodeLists(op));
  TENON_ASSIGN(const auto splits, ReadNumbers("nodes_splits", op.nodes_splits));
  const std::vector<int64_t>& missing = op.nodes_missing_value_tracks_true;
  for (size_t i = 0; i < splits.size(); ++i) {
    const uint8_t mode = op.nodes_modes.data<uint8_t>()[i];
    if (Mode{mode} > Mode::kMember) return Invalid("there is no mode ", mode);
    ForestDescription::Node node{
        .mode = Mode{mode},
        .missing_passes = !missing.empty() && missing[i] != 0,
        .feature = op.nodes_featureids[i],
        .threshold = splits[i]};
    TENON_ASSIGN(node.if_true, Position(op, op.nodes_truenodeids[i],
                                        op.nodes_trueleafs[i] != 0));
    TENON_ASSIGN(node.if_false, Position(op, op.nodes_falsenodeids[i],
                                         op.nodes_falseleafs[i] != 0));
    forest.nodes.push_back(node);
  }
  return Ok();
}

Status ReadLeaves(const TreeEnsembleOp& op, ForestDescription& forest) {
  TENON_ASSIGN(const auto weights,
               ReadNumbers("leaf_weights", op.leaf_weights));
  TENON_TRY(CheckLength("leaf_weights", weights.size(),
                        std::ssize(op.leaf_targetids)));
  for (size_t i = 0; i < weights.size(); ++i) {
    forest.votes.push_back(
        {std::ssize(forest.nodes), op.leaf_targetids[i], weights[i]});
    forest.nodes.emplace_back();
  }
  return Ok();
}

Status ReadSets(const TreeEnsembleOp& op, ForestDescription& forest) {
  TENON_ASSIGN(const auto members,
               ReadNumbers("membership_values", op.membership_values));
  bool ended = true;
  for (const double member : members) {
    if (ended) forest.sets.emplace_back();
    ended = std::isnan(member);
    if (!ended) forest.sets.back().push_back(member);
  }
  return Ok();
}

Result<Forest> ReadForest(const TreeEnsembleOp& op) {
  ForestDescription forest{
      .targets = TargetCount(op.n_targets, op.leaf_targetids),
      .aggregate =
          static_cast<ForestDescription::Aggregate>(op.aggregate_function)};
  TENON_TRY(ReadBranches(op, forest));
  TENON_TRY(ReadLeaves(op, forest));
  TENON_TRY(ReadSets(op, forest));
  for (const int64_t root : op.tree_roots) {
    TENON_ASSIGN(forest.roots.emplace_back(),
                 Position(op, root, /*is_leaf=*/false));
  }
  return Forest::Build(std::move(forest));
}

}  // namespace

template <typename T>
class TreeEnsembleCpu {
 public:
  using Plan = Forest::Plan;

  Status Create(const Setup<TreeEnsembleOp>& setup) {
    TENON_ASSIGN(forest_, ReadForest(setup.op));
    return Ok();
  }

  Result<Plan> Reshape(const Call<TreeEnsembleOp>& call) const {
    return forest_.PlanFor(call.in.x);
  }

  Status Run(const Call<TreeEnsembleOp>& call, const Plan& /*plan*/) const {
    forest_.Evaluate(call.in.x, call.out.y, call);
    Transform(PostTransformOf(call.op), call.out.y, call.pool);
    return Ok();
  }

 private:
  Forest forest_;
};

}  // namespace tenon::ops
