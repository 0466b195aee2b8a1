#include "frontend/lower/token_counts.h"

#include <algorithm>
#include <vector>

namespace tenon::lower {
namespace {

// A mask has an axis for the samples, and one for the tokens.
bool IsIntegerMatrix(const Fact& fact) {
  return fact.type.is_tensor() && fact.shape && fact.rank() <= 2 &&
         (IsInteger(fact.type.element) ||
          fact.type.element == ElementType::kBool);
}

bool IsIntegerVector(const Fact& fact) {
  return IsIntegerMatrix(fact) &&
         (fact.rank() < 2 || fact.dims()[0] == 1 || fact.dims()[1] == 1);
}

}  // namespace

std::set<ir::NodeId> FindTokenCounts(const ir::Graph& graph) {
  std::vector<ValueId> pending;
  for (const ir::NodeId id : graph.nodes()) {
    const ir::Node& node = graph.node(id);
    if (node.op.behavior().cache.bits == 0) continue;
    for (const ValueId input : node.inputs) {
      if (input != kNoValue && IsIntegerVector(graph.fact(input)))
        pending.push_back(input);
    }
  }
  const auto suits = [&](ValueId value) {
    return value == kNoValue || IsIntegerMatrix(graph.fact(value));
  };
  std::set<ir::NodeId> found;
  while (!pending.empty()) {
    const std::optional<ir::NodeId> id = graph.value(pending.back()).producer;
    pending.pop_back();
    if (!id) continue;
    const ir::Node& node = graph.node(*id);
    if (!node.bodies.empty() || !std::ranges::all_of(node.inputs, suits) ||
        !std::ranges::all_of(node.outputs, suits) || !found.insert(*id).second)
      continue;
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      if (node.inputs[i] != kNoValue && !node.op.behavior().shape_only.has(i))
        pending.push_back(node.inputs[i]);
    }
  }
  return found;
}

}  // namespace tenon::lower
