#include "frontend/ir/graph.h"

#include <algorithm>
#include <utility>

#include "runtime/base/text.h"

namespace tenon::ir {

void AppendTo(std::string& out, const Origin& origin) {
  out += StrCat("node \"", origin.name, "\" (", origin.op_type, ", opset ",
                origin.opset, ")");
}

void ForEachUse(const Node& node, FunctionRef<void(ValueId)> visit) {
  for (const ValueId input : node.inputs) {
    if (input != kNoValue) visit(input);
  }
  for (const Subgraph& body : node.bodies) {
    for (const ValueId capture : body.captures) visit(capture);
  }
}

Graph::Graph(std::shared_ptr<SymbolTable> symbols, const Limits& limits,
             bool is_body)
    : symbols_(std::move(symbols)), limits_(limits), is_body_(is_body) {}

std::unique_ptr<Graph> Graph::NewBody() const {
  return std::make_unique<Graph>(symbols_, limits_, /*is_body=*/true);
}

std::vector<NodeId> Graph::NodesFrom(NodeId first) const {
  std::vector<NodeId> ids;
  for (size_t i = Index(first); i < nodes_.size(); ++i) {
    if (nodes_[i].node) ids.push_back(static_cast<NodeId>(i));
  }
  return ids;
}

const Node* Graph::producer(ValueId id) const {
  if (id == kNoValue || !value(id).producer) return nullptr;
  return &node(*value(id).producer);
}

ValueId Graph::AddValue(Fact fact, std::string name) {
  const auto id = static_cast<ValueId>(values_.size());
  values_.push_back({.name = std::move(name)});
  SetFact(id, std::move(fact));
  return id;
}

ValueId Graph::AddInput(Fact fact, std::string name) {
  return inputs_.emplace_back(AddValue(std::move(fact), std::move(name)));
}

ValueId Graph::AddCapture(Fact fact, std::string name) {
  return captures_.emplace_back(AddValue(std::move(fact), std::move(name)));
}

void Graph::AddOutput(ValueId id) {
  outputs_.push_back(id);
  values_[Index(id)].is_output = true;
}

NodeId Graph::AddNode(Node node, std::optional<NodeId> before) {
  const NodeId id = next_node();
  ForEachUse(node,
             [&](ValueId used) { values_[Index(used)].users.insert(id); });
  for (const ValueId output : node.outputs) {
    if (output != kNoValue) values_[Index(output)].producer = id;
  }
  if (!node.bodies.empty()) nodes_with_bodies_.insert(id);
  const auto next = before ? nodes_[Index(*before)].position : order_.end();
  nodes_.push_back({std::move(node), order_.insert(next, id)});
  return id;
}

void Graph::SetFact(ValueId id, Fact fact) {
  // The tensors of a sequence may differ in an unknown extent, so it gets no
  // name. A body may never run, so its extents prove nothing about a formula.
  if (fact.shape && !fact.type.sequence) {
    for (Dim& dim : *fact.shape) {
      if (dim.is_unknown() || !is_body_) dim = symbols_->AsExtent(dim);
    }
  }
  values_[Index(id)].fact = std::move(fact);
}

void Graph::NameIfUnnamed(ValueId id, const std::string& name) {
  if (value(id).name.empty()) values_[Index(id)].name = name;
}

void Graph::ReplaceUses(ValueId from, ValueId to) {
  if (from == to) return;
  Value& source = values_[Index(from)];
  Value& target = values_[Index(to)];
  for (const NodeId id : std::exchange(source.users, {})) {
    Node& user = *nodes_[Index(id)].node;
    std::ranges::replace(user.inputs, from, to);
    for (Subgraph& body : user.bodies) {
      std::ranges::replace(body.captures, from, to);
    }
    target.users.insert(id);
  }
  if (std::exchange(source.is_output, false)) {
    std::ranges::replace(outputs_, from, to);
    target.is_output = true;
  }
  NameIfUnnamed(to, source.name);
}

bool Graph::IsUsed(ValueId id) const {
  return id != kNoValue && (value(id).is_output || !value(id).users.empty());
}

void Graph::DropUse(ValueId id, NodeId user) {
  Value& used = values_[Index(id)];
  used.users.erase(used.users.find(user));
  if (!IsUsed(id)) used.fact.constant.reset();
}

void Graph::EraseIfUnused(NodeId id) {
  std::vector<NodeId> candidates = {id};
  while (!candidates.empty()) {
    const NodeId next = candidates.back();
    candidates.pop_back();
    Entry& entry = nodes_[Index(next)];
    if (!entry.node ||
        std::ranges::any_of(entry.node->outputs,
                            [&](ValueId output) { return IsUsed(output); })) {
      continue;
    }
    ForEachUse(*entry.node, [&](ValueId used) {
      DropUse(used, next);
      if (value(used).producer) candidates.push_back(*value(used).producer);
    });
    for (const ValueId output : entry.node->outputs) {
      if (output != kNoValue) values_[Index(output)] = {};
    }
    order_.erase(entry.position);
    nodes_with_bodies_.erase(next);
    entry.node.reset();
  }
}

void Graph::PruneCaptures(NodeId id) {
  for (Subgraph& body : nodes_[Index(id)].node->bodies) {
    std::vector<ValueId>& inner = body.graph->captures_;
    for (auto i = std::ssize(inner); i-- > 0;) {
      if (body.graph->IsUsed(inner[i]) &&
          !body.graph->value(inner[i]).is_constant()) {
        continue;
      }
      DropUse(body.captures[i], id);
      body.captures.erase(body.captures.begin() + i);
      inner.erase(inner.begin() + i);
    }
  }
}

}  // namespace tenon::ir
