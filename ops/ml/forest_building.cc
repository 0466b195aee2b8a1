// The part of a Forest that runs once.

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "ops/cpu/convert/convert.h"
#include "ops/ml/forest.h"

namespace tenon::ops {
namespace {

using Mode = ForestDescription::Mode;

constexpr int64_t kMostItems = std::numeric_limits<int32_t>::max();

// Takes away nodes that nothing leads to. What is left is on or below a cycle.
bool HasCycle(std::span<const ForestDescription::Node> nodes) {
  std::vector<int64_t> parents(nodes.size());
  for (const ForestDescription::Node& node : nodes) {
    if (node.mode == Mode::kLeaf) continue;
    ++parents[node.if_true];
    ++parents[node.if_false];
  }
  std::vector<int64_t> taken;
  for (int64_t i = 0; i < std::ssize(nodes); ++i) {
    if (parents[i] == 0) taken.push_back(i);
  }
  for (size_t i = 0; i < taken.size(); ++i) {
    const ForestDescription::Node& node = nodes[taken[i]];
    if (node.mode == Mode::kLeaf) continue;
    for (const int64_t child : {node.if_true, node.if_false}) {
      if (--parents[child] == 0) taken.push_back(child);
    }
  }
  return taken.size() < nodes.size();
}

Status Check(const ForestDescription& forest) {
  if (std::ssize(forest.nodes) > kMostItems ||
      std::ssize(forest.votes) > kMostItems) {
    return Unsupported("the trees have over ", kMostItems, " nodes or weights");
  }
  size_t sets = 0;
  for (const ForestDescription::Node& node : forest.nodes) {
    if (node.mode == Mode::kLeaf) continue;
    if (node.mode == Mode::kMember) ++sets;
    if (node.feature < 0 || node.feature > kMostItems) {
      return Invalid("feature ", node.feature, " is out of range");
    }
  }
  if (sets != forest.sets.size()) {
    return Invalid(sets, " nodes test membership, but there are ",
                   forest.sets.size(), " sets");
  }
  for (const ForestDescription::Vote& vote : forest.votes) {
    if (vote.target >= 0 && vote.target < forest.targets) continue;
    return Invalid("a weight is for column ", vote.target, " of ",
                   forest.targets);
  }
  const int64_t bases = std::ssize(forest.base_values);
  if (bases != 0 && bases != forest.targets) {
    return Invalid("there are ", bases, " base values for ", forest.targets,
                   " columns");
  }
  return HasCycle(forest.nodes) ? Invalid("a tree has a cycle") : Ok();
}

// The t for which x <= t means x < `bound`.
double JustBelow(double bound) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  return bound == -kInfinity ? std::nan("") : std::nextafter(bound, -kInfinity);
}

}  // namespace

Result<std::vector<double>> ReadNumbers(std::string_view attribute,
                                        const std::optional<Tensor>& tensor) {
  if (!tensor) return std::vector<double>();
  if (!IsFloat(tensor->type()) && !IsInteger(tensor->type())) {
    return Invalid("`", attribute, "` cannot be ", *tensor);
  }
  std::vector<double> numbers(tensor->size());
  cpu::Convert(tensor->type(), tensor->raw(), ElementType::kFloat64,
               numbers.data(), tensor->size());
  return numbers;
}

Forest::Node Forest::Compile(const ForestDescription::Node& branch) {
  const Mode mode = branch.mode;
  Node node{.threshold = branch.threshold,
            .feature = static_cast<uint32_t>(branch.feature),
            .next = {static_cast<uint32_t>(branch.if_false),
                     static_cast<uint32_t>(branch.if_true)},
            .test = Test::kAtMost,
            .missing_passes = branch.missing_passes || mode == Mode::kNotEqual};
  if (mode == Mode::kLess || mode == Mode::kGreaterOrEqual) {
    node.threshold = JustBelow(branch.threshold);
  }
  if (mode == Mode::kEqual || mode == Mode::kNotEqual) node.test = Test::kEqual;
  if (mode == Mode::kMember) node.test = Test::kMember;

  // Nothing is above a threshold of NaN, just as nothing is at most that.
  const bool is_above = mode == Mode::kGreater || mode == Mode::kGreaterOrEqual;
  if (mode == Mode::kNotEqual || (is_above && !std::isnan(branch.threshold))) {
    std::swap(node.next[0], node.next[1]);
    node.missing_passes = !node.missing_passes;
  }
  return node;
}

// A counting sort by node, which keeps the order of each node's votes.
void Forest::AddVotes(const ForestDescription& description) {
  first_votes_.assign(nodes_.size() + 1, 0);
  for (const auto& vote : description.votes) ++first_votes_[vote.node + 1];
  std::partial_sum(first_votes_.begin(), first_votes_.end(),
                   first_votes_.begin());
  std::vector<uint32_t> ends = first_votes_;
  votes_.resize(description.votes.size());
  for (const auto& [node, target, weight] : description.votes) {
    votes_[ends[node]++] = {target, weight};
  }
}

Result<Forest> Forest::Build(ForestDescription description) {
  TENON_TRY(Check(description));
  Forest forest;
  forest.aggregate_ = description.aggregate;
  forest.trees_ = std::ssize(description.roots);
  forest.targets_ = description.targets;
  forest.base_values_ = std::move(description.base_values);

  const uint32_t padding = description.nodes.size();
  description.nodes.emplace_back();
  forest.roots_.assign(description.roots.begin(), description.roots.end());
  forest.roots_.resize(RoundUp(forest.trees_, kTreesInStep), padding);

  forest.nodes_.reserve(description.nodes.size());
  for (const ForestDescription::Node& given : description.nodes) {
    if (given.mode == Mode::kLeaf) {
      const uint32_t self = forest.nodes_.size();
      forest.nodes_.push_back({.next = {self, self}});
      continue;
    }
    Node& node = forest.nodes_.emplace_back(Compile(given));
    if (node.test == Test::kMember) {
      node.set = forest.sets_.size();
      std::ranges::sort(
          forest.sets_.emplace_back(std::move(description.sets[node.set])));
    }
    forest.only_at_most_ &= node.test == Test::kAtMost;
    forest.features_ = std::max(forest.features_, given.feature + 1);
  }
  forest.AddVotes(description);
  return forest;
}

}  // namespace tenon::ops
