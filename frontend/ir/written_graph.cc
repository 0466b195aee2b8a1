#include "frontend/ir/written_graph.h"

#include <algorithm>
#include <memory>

#include "frontend/ir/inference.h"
#include "runtime/device.h"

namespace tenon::ir {
namespace {

size_t Index(ValueId id) { return static_cast<size_t>(id); }

// What a shape may depend on. It refers to no symbol and no weight.
Fact Detached(const Fact& fact) {
  Fact detached = {fact.type, fact.shape};
  if (detached.shape) {
    for (Dim& dim : *detached.shape) {
      if (!dim.is_number()) dim = Dim::Unknown();
    }
  }
  if (fact.constant && fact.constant->size() <= kMostSymbolicElements) {
    if (Result<Tensor> copy = fact.constant->Clone(); copy.ok())
      detached.constant = *std::move(copy);
  }
  return detached;
}

}  // namespace

WrittenGraph::WrittenGraph(const Graph& graph)
    : limits_(graph.limits()),
      value_count_(graph.value_count()),
      inputs_(graph.inputs()),
      outputs_(graph.outputs()) {
  std::vector<bool> computed(value_count_);
  for (const NodeId id : graph.nodes()) {
    const Node& node = graph.node(id);
    // A body or a constant's attribute may hold weights.
    if (!node.bodies.empty() || node.inputs.empty()) continue;
    nodes_.push_back({node.origin, node.op, node.inputs, node.outputs});
    for (const ValueId output : node.outputs) {
      if (output != kNoValue) computed[Index(output)] = true;
    }
  }
  for (size_t i = 0; i < value_count_; ++i) {
    const auto id = static_cast<ValueId>(i);
    if (!computed[i]) given_.emplace_back(id, Detached(graph.fact(id)));
  }
}

std::vector<const Node*> WrittenGraph::NodesBehind(
    std::span<const size_t> outputs) const {
  std::vector<bool> needed(value_count_);
  for (const size_t output : outputs) needed[Index(outputs_[output])] = true;
  std::vector<const Node*> nodes;
  for (size_t i = nodes_.size(); i-- > 0;) {
    const Node& node = nodes_[i];
    if (std::ranges::none_of(node.outputs, [&](ValueId id) {
          return id != kNoValue && needed[Index(id)];
        }))
      continue;
    ForEachUse(node, [&](ValueId id) { needed[Index(id)] = true; });
    nodes.push_back(&node);
  }
  std::ranges::reverse(nodes);
  return nodes;
}

Status WrittenGraph::Explain(const Status& failure,
                             std::span<const tenon::Value> arguments,
                             std::span<const size_t> outputs) const {
  if (failure.code() != StatusCode::kInvalid) return failure;
  Graph graph(std::make_shared<SymbolTable>(), limits_);
  for (size_t i = 0; i < value_count_; ++i) graph.AddValue({});
  for (const auto& [id, fact] : given_) graph.SetFact(id, fact);
  for (size_t i = 0; i < inputs_.size(); ++i) {
    if (!graph.fact(inputs_[i]).type.is_tensor()) continue;
    const Tensor& tensor = arguments[i].tensor();
    Fact fact = {{tensor.type()}, ToDims(tensor.shape())};
    if (&tensor.device() == &Host()) fact.constant = tensor;
    graph.SetFact(inputs_[i], Detached(fact));
  }
  for (const Node* node : NodesBehind(outputs)) {
    const Status status = InferNode(graph, *node);
    if (status.ok()) continue;
    const bool is_named =
        failure.message().starts_with(EscapedCat(node->origin));
    return is_named ? failure : status.At(node->origin);
  }
  return failure;
}

}  // namespace tenon::ir
