#include "frontend/onnx/node_order.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <set>
#include <string_view>
#include <unordered_map>

namespace tenon::onnx {
namespace {

using Names = std::set<std::string_view>;

Names ReadNames(const Node& node);

// The names that a subgraph reads from the graphs around it.
Names FreeNames(const Graph& graph) {
  Names names;
  for (const ValueInfo& output : graph.outputs) names.insert(output.name);
  for (const Node& node : graph.nodes) names.merge(ReadNames(node));
  for (const ValueInfo& input : graph.inputs) names.erase(input.name);
  for (const Initializer& each : graph.initializers) names.erase(each.name);
  for (const Node& node : graph.nodes) {
    for (const std::string& output : node.outputs) names.erase(output);
  }
  return names;
}

Names ReadNames(const Node& node) {
  Names names(node.inputs.begin(), node.inputs.end());
  for (const Graph* body : node.bodies()) names.merge(FreeNames(*body));
  names.erase("");
  return names;
}

}  // namespace

Result<std::vector<const Node*>> RunnableOrder(std::span<const Node> nodes) {
  std::unordered_map<std::string_view, size_t> producers;
  for (size_t i = 0; i < nodes.size(); ++i) {
    for (const std::string& name : nodes[i].outputs) producers.emplace(name, i);
  }

  std::vector<std::vector<size_t>> readers(nodes.size());
  std::vector<int> awaited(nodes.size());
  std::priority_queue<size_t, std::vector<size_t>, std::greater<>> ready;
  for (size_t i = 0; i < nodes.size(); ++i) {
    for (const std::string_view name : ReadNames(nodes[i])) {
      const auto producer = producers.find(name);
      if (producer == producers.end()) continue;
      readers[producer->second].push_back(i);
      ++awaited[i];
    }
    if (awaited[i] == 0) ready.push(i);
  }

  std::vector<const Node*> order;
  while (!ready.empty()) {
    const size_t next = ready.top();
    ready.pop();
    order.push_back(&nodes[next]);
    for (const size_t reader : readers[next]) {
      if (--awaited[reader] == 0) ready.push(reader);
    }
  }
  if (order.size() == nodes.size()) return order;
  const auto stuck = std::ranges::find_if(awaited, std::identity());
  return Invalid("the graph has a cycle, which node \"",
                 Label(nodes[stuck - awaited.begin()]), "\" waits on");
}

const std::string& Label(const Node& node) {
  return node.name.empty() && !node.outputs.empty() ? node.outputs[0]
                                                    : node.name;
}

}  // namespace tenon::onnx
