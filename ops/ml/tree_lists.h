// Reads the trees of TreeEnsembleClassifier and TreeEnsembleRegressor, whose
// attributes are parallel lists that name a node by its tree and its own id.

#ifndef TENON_OPS_ML_TREE_LISTS_H_
#define TENON_OPS_ML_TREE_LISTS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ops/ml/forest.h"
#include "runtime/base/status.h"
#include "runtime/tensor.h"

namespace tenon::ops {

// Numbers in an attribute of floats, or in its twin NAME_as_tensor.
struct NumberList {
  std::span<const float> floats;
  const std::optional<Tensor>& tensor;
};

struct NodeLists {
  template <typename O>
  explicit NodeLists(const O& op)
      : trees(op.nodes_treeids),
        ids(op.nodes_nodeids),
        modes(op.nodes_modes),
        features(op.nodes_featureids),
        thresholds{op.nodes_values, op.nodes_values_as_tensor},
        true_ids(op.nodes_truenodeids),
        false_ids(op.nodes_falsenodeids),
        missing_passes(op.nodes_missing_value_tracks_true) {}

  std::span<const int64_t> trees;
  std::span<const int64_t> ids;
  std::span<const std::string> modes;
  std::span<const int64_t> features;
  NumberList thresholds;
  std::span<const int64_t> true_ids;
  std::span<const int64_t> false_ids;
  std::span<const int64_t> missing_passes;
};

struct VoteLists {
  std::string_view prefix;  // Of the attributes' names.
  std::span<const int64_t> trees;
  std::span<const int64_t> nodes;
  std::span<const int64_t> targets;
  NumberList weights;
};

// Leaves the targets and the aggregate to the caller.
Result<ForestDescription> ReadTreeLists(const NodeLists& nodes,
                                        const VoteLists& votes,
                                        const NumberList& base_values);

}  // namespace tenon::ops

#endif  // TENON_OPS_ML_TREE_LISTS_H_
