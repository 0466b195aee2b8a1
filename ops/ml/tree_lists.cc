#include "ops/ml/tree_lists.h"

#include <algorithm>
#include <compare>
#include <utility>
#include <vector>

#include "ops/ml/samples.h"

namespace tenon::ops {
namespace {

using Mode = ForestDescription::Mode;

// Finds a node's position in the lists.
class NodeIndex {
 public:
  static Result<NodeIndex> Of(const NodeLists& lists) {
    NodeIndex index;
    std::vector<Entry>& entries = index.entries_;
    for (int64_t i = 0; i < std::ssize(lists.ids); ++i) {
      entries.push_back({{lists.trees[i], lists.ids[i]}, i});
    }
    std::ranges::sort(entries, {}, &Entry::name);
    const auto twin = std::ranges::adjacent_find(entries, {}, &Entry::name);
    if (twin == entries.end()) return index;
    return Invalid("tree ", twin->name.tree, " has node ", twin->name.id,
                   " twice");
  }

  Result<int64_t> Find(int64_t tree, int64_t id) const {
    const Name name{tree, id};
    const auto found =
        std::ranges::lower_bound(entries_, name, {}, &Entry::name);
    if (found != entries_.end() && found->name == name) return found->position;
    return Invalid("tree ", tree, " has no node ", id);
  }

  // Of each tree, the first listed node that is no branch's child.
  std::vector<int64_t> Roots(
      std::span<const ForestDescription::Node> nodes) const {
    std::vector<bool> is_child(nodes.size());
    for (const ForestDescription::Node& node : nodes) {
      if (node.mode == Mode::kLeaf) continue;
      is_child[node.if_true] = is_child[node.if_false] = true;
    }
    std::vector<int64_t> roots;
    std::optional<int64_t> tree;
    for (const auto& [name, position] : entries_) {
      if (is_child[position]) continue;
      if (tree != name.tree) roots.push_back(position);
      roots.back() = std::min(roots.back(), position);
      tree = name.tree;
    }
    return roots;
  }

 private:
  struct Name {
    friend auto operator<=>(const Name&, const Name&) = default;

    int64_t tree;
    int64_t id;
  };
  struct Entry {
    Name name;
    int64_t position;
  };

  std::vector<Entry> entries_;  // Sorted by name.
};

Result<std::vector<double>> Read(std::string_view attribute,
                                 const NumberList& list) {
  if (list.floats.empty()) {
    return ReadNumbers(StrCat(attribute, "_as_tensor"), list.tensor);
  }
  if (list.tensor && list.tensor->size() > 0) {
    return Invalid("`", attribute, "` is also given as a tensor");
  }
  return std::vector<double>(list.floats.begin(), list.floats.end());
}

Result<Mode> ParseMode(std::string_view text) {
  constexpr std::pair<std::string_view, Mode> kModes[] = {
      {"LEAF", Mode::kLeaf},          {"BRANCH_LEQ", Mode::kLessOrEqual},
      {"BRANCH_LT", Mode::kLess},     {"BRANCH_GTE", Mode::kGreaterOrEqual},
      {"BRANCH_GT", Mode::kGreater},  {"BRANCH_EQ", Mode::kEqual},
      {"BRANCH_NEQ", Mode::kNotEqual}};
  for (const auto& [name, mode] : kModes) {
    if (name == text) return mode;
  }
  return Invalid("there is no mode \"", text, "\"");
}

Status CheckLengths(const NodeLists& lists, size_t thresholds) {
  const int64_t count = std::ssize(lists.ids);
  TENON_TRY(CheckLength("nodes_treeids", lists.trees.size(), count));
  TENON_TRY(CheckLength("nodes_modes", lists.modes.size(), count));
  TENON_TRY(CheckLength("nodes_featureids", lists.features.size(), count));
  TENON_TRY(CheckLength("nodes_values", thresholds, count));
  TENON_TRY(CheckLength("nodes_truenodeids", lists.true_ids.size(), count));
  TENON_TRY(CheckLength("nodes_falsenodeids", lists.false_ids.size(), count));
  if (lists.missing_passes.empty()) return Ok();
  return CheckLength("nodes_missing_value_tracks_true",
                     lists.missing_passes.size(), count);
}

Result<std::vector<ForestDescription::Node>> ReadNodes(
    const NodeLists& lists, std::span<const double> thresholds,
    const NodeIndex& index) {
  std::vector<ForestDescription::Node> nodes(thresholds.size());
  for (size_t i = 0; i < nodes.size(); ++i) {
    ForestDescription::Node& node = nodes[i];
    TENON_ASSIGN(node.mode, ParseMode(lists.modes[i]));
    if (node.mode == Mode::kLeaf) continue;
    node.missing_passes =
        !lists.missing_passes.empty() && lists.missing_passes[i] != 0;
    node.feature = lists.features[i];
    node.threshold = thresholds[i];
    TENON_ASSIGN(node.if_true, index.Find(lists.trees[i], lists.true_ids[i]));
    TENON_ASSIGN(node.if_false, index.Find(lists.trees[i], lists.false_ids[i]));
  }
  return nodes;
}

Result<std::vector<ForestDescription::Vote>> ReadVotes(const VoteLists& lists,
                                                       const NodeIndex& index) {
  const auto name = [&](const char* rest) {
    return StrCat(lists.prefix, rest);
  };
  TENON_ASSIGN(const auto weights, Read(name("weights"), lists.weights));
  const int64_t count = std::ssize(lists.targets);
  TENON_TRY(CheckLength(name("treeids"), lists.trees.size(), count));
  TENON_TRY(CheckLength(name("nodeids"), lists.nodes.size(), count));
  TENON_TRY(CheckLength(name("weights"), weights.size(), count));
  std::vector<ForestDescription::Vote> votes(count);
  for (int64_t i = 0; i < count; ++i) {
    TENON_ASSIGN(const int64_t node,
                 index.Find(lists.trees[i], lists.nodes[i]));
    votes[i] = {node, lists.targets[i], weights[i]};
  }
  return votes;
}

}  // namespace

Result<ForestDescription> ReadTreeLists(const NodeLists& nodes,
                                        const VoteLists& votes,
                                        const NumberList& base_values) {
  TENON_ASSIGN(const auto thresholds, Read("nodes_values", nodes.thresholds));
  TENON_TRY(CheckLengths(nodes, thresholds.size()));
  TENON_ASSIGN(const NodeIndex index, NodeIndex::Of(nodes));
  ForestDescription forest;
  TENON_ASSIGN(forest.nodes, ReadNodes(nodes, thresholds, index));
  TENON_ASSIGN(forest.votes, ReadVotes(votes, index));
  TENON_ASSIGN(forest.base_values, Read("base_values", base_values));
  forest.roots = index.Roots(forest.nodes);
  return forest;
}

}  // namespace tenon::ops
