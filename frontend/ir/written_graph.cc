#include "frontend/ir/written_graph.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>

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

// What follows the node's name, if the message starts with that.
std::optional<std::string_view> AfterLabel(std::string_view message,
                                           const Node& node) {
  const std::string label = EscapedCat(node.origin, ": ");
  if (!message.starts_with(label)) return std::nullopt;
  return message.substr(label.size());
}

}  // namespace

WrittenGraph::WrittenGraph(const Graph& graph)
    : limits_(graph.limits()),
      value_count_(graph.value_count()),
      inputs_(graph.inputs()),
      captures_(graph.captures()),
      outputs_(graph.outputs()) {
  std::vector<bool> inferred(value_count_);
  for (const NodeId id : graph.nodes()) {
    const Node& node = graph.node(id);
    // A constant's attribute may hold weights.
    if (node.inputs.empty()) continue;
    nodes_.push_back({{node.origin, node.op, node.inputs, node.outputs}});
    for (const Subgraph& body : node.bodies) {
      nodes_.back().bodies.emplace_back(*body.graph);
      nodes_.back().captures.push_back(body.captures);
    }
    for (const ValueId output : node.outputs) {
      if (output != kNoValue) inferred[Index(output)] = node.bodies.empty();
    }
  }
  for (size_t i = 0; i < value_count_; ++i) {
    const auto id = static_cast<ValueId>(i);
    if (!inferred[i]) given_.emplace_back(id, Detached(graph.fact(id)));
  }
}

std::vector<const WrittenGraph::WrittenNode*> WrittenGraph::NodesBehind(
    std::span<const ValueId> outputs) const {
  std::vector<bool> needed(value_count_);
  const auto need = [&](ValueId id) { needed[Index(id)] = true; };
  std::ranges::for_each(outputs, need);
  std::vector<const WrittenNode*> nodes;
  for (auto at = nodes_.rbegin(); at != nodes_.rend(); ++at) {
    if (std::ranges::none_of(at->node.outputs, [&](ValueId id) {
          return id != kNoValue && needed[Index(id)];
        }))
      continue;
    ForEachUse(at->node, need);
    for (const auto& captures : at->captures)
      std::ranges::for_each(captures, need);
    nodes.push_back(&*at);
  }
  std::ranges::reverse(nodes);
  return nodes;
}

Status WrittenGraph::Blame(std::string_view message, const Facts& known,
                           std::span<const ValueId> outputs) const {
  Graph graph(std::make_shared<SymbolTable>(), limits_);
  for (size_t i = 0; i < value_count_; ++i) graph.AddValue({});
  for (const Facts* facts : {&given_, &known}) {
    for (const auto& [id, fact] : *facts) graph.SetFact(id, fact);
  }
  for (const WrittenNode* written : NodesBehind(outputs)) {
    const Node& node = written->node;
    if (written->bodies.empty()) {
      const Status status = InferNode(graph, node);
      if (!status.ok())
        return AfterLabel(message, node) ? Ok() : status.At(node.origin);
    } else if (const auto rest = AfterLabel(message, node)) {
      return BlameBodies(*rest, *written, graph).At(node.origin);
    }
  }
  return Ok();
}

Status WrittenGraph::BlameBodies(std::string_view message,
                                 const WrittenNode& written,
                                 const Graph& outer) {
  for (size_t i = 0; i < written.bodies.size(); ++i) {
    const WrittenGraph& body = written.bodies[i];
    const auto is_named = [&](const WrittenNode& inner) {
      return AfterLabel(message, inner.node).has_value();
    };
    // Only the body that failed is known to have run.
    if (std::ranges::none_of(body.nodes_, is_named)) continue;
    Facts known;
    for (size_t k = 0; k < body.captures_.size(); ++k)
      known.emplace_back(body.captures_[k],
                         Detached(outer.fact(written.captures[i][k])));
    TENON_TRY(body.Blame(message, known, body.outputs_));
  }
  return Ok();
}

Status WrittenGraph::Explain(const Status& failure,
                             std::span<const tenon::Value> arguments,
                             std::span<const size_t> outputs) const {
  Facts known;
  for (const auto& [id, fact] : given_) {
    const size_t position = std::ranges::find(inputs_, id) - inputs_.begin();
    if (position == inputs_.size() || !fact.type.is_tensor()) continue;
    const Tensor& tensor = arguments[position].tensor();
    Fact actual = {fact.type, ToDims(tensor.shape())};
    if (&tensor.device() == &Host()) actual.constant = tensor;
    known.emplace_back(id, Detached(actual));
  }
  std::vector<ValueId> wanted;
  wanted.reserve(outputs.size());
  for (const size_t output : outputs) wanted.push_back(outputs_[output]);
  const Status blamed = Blame(failure.message(), known, wanted);
  return blamed.ok() ? failure : blamed;
}

}  // namespace tenon::ir
