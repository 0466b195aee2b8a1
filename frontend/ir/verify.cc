#include "frontend/ir/verify.h"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <vector>

namespace tenon::ir {
namespace {

Status VerifyTypes(const Graph& graph, const Node& node) {
  const VersionSchema& version = node.op.def().versions.back();
  std::map<std::string_view, ValueType> bound;
  for (const auto& [values, schemas] :
       {std::pair(&node.inputs, version.inputs),
        std::pair(&node.outputs, version.outputs)}) {
    for (size_t i = 0; i < values->size(); ++i) {
      if ((*values)[i] == kNoValue) continue;
      const OperandSchema* schema = SchemaAt(schemas, i);
      if (schema == nullptr) return Internal("it has too many operands");
      const ValueType type = graph.fact((*values)[i]).type;
      if (!type.known() ||
          (!schema->mixed &&
           bound.emplace(schema->type_name, type).first->second != type)) {
        return Internal("`", schema->name, "` cannot have type ", type);
      }
    }
  }
  return Ok();
}

Status VerifyBodies(const Node& node) {
  for (const Subgraph& body : node.bodies) {
    if (body.captures.size() != body.graph->captures().size()) {
      return Internal("a body's captures do not match the node's");
    }
    TENON_TRY(Verify(*body.graph));
  }
  return Ok();
}

Status VerifyUsers(const Graph& graph,
                   std::vector<std::vector<NodeId>>& users) {
  const std::set<ValueId> outputs(graph.outputs().begin(),
                                  graph.outputs().end());
  for (size_t i = 0; i < graph.value_count(); ++i) {
    const auto id = static_cast<ValueId>(i);
    const Value& value = graph.value(id);
    std::ranges::sort(users[i]);
    if (!std::ranges::equal(value.users, users[i]) ||
        value.is_output != outputs.contains(id)) {
      return Internal("value \"", value.name, "\" lists the wrong users");
    }
  }
  return Ok();
}

}  // namespace

Status Verify(const Graph& graph) {
  std::vector<bool> defined(graph.value_count());
  // False if it already was.
  const auto define = [&](ValueId id) {
    const bool is_new = !defined[static_cast<size_t>(id)];
    defined[static_cast<size_t>(id)] = true;
    return is_new;
  };
  std::ranges::for_each(graph.inputs(), define);
  std::ranges::for_each(graph.captures(), define);
  const auto is_defined = [&](ValueId id) {
    return defined[static_cast<size_t>(id)] || graph.value(id).is_constant();
  };

  std::vector<std::vector<NodeId>> users(graph.value_count());
  for (const NodeId id : graph.nodes()) {
    const Node& node = graph.node(id);
    bool ready = true;
    ForEachUse(node, [&](ValueId used) {
      ready &= is_defined(used);
      users[static_cast<size_t>(used)].push_back(id);
    });
    if (!ready) return Internal(node.origin, " reads a value too early");
    for (const ValueId output : node.outputs) {
      if (output != kNoValue &&
          (!define(output) || graph.value(output).producer != id)) {
        return Internal(node.origin, " is not its output's only producer");
      }
    }
    TENON_TRY(VerifyTypes(graph, node).At(node.origin));
    TENON_TRY(VerifyBodies(node).At(node.origin));
  }
  if (!std::ranges::all_of(graph.outputs(), is_defined)) {
    return Internal("nothing defines one of the graph's outputs");
  }
  return VerifyUsers(graph, users);
}

}  // namespace tenon::ir
