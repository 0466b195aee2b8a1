#include "frontend/passes/expand.h"

#include <vector>

namespace tenon::passes {
namespace {

std::vector<const ValueId*> Pointers(const ValueIds& values) {
  std::vector<const ValueId*> pointers;
  for (const ValueId& value : values) {
    pointers.push_back(value == kNoValue ? nullptr : &value);
  }
  return pointers;
}

Status ExpandNode(ir::Graph& graph, ir::NodeId id) {
  const ir::Node& node = graph.node(id);
  ir::Builder builder(graph, id);
  const Result<ValueIds> results =
      node.op.def().expand(node.op.fields().get(), Pointers(node.inputs),
                           Pointers(node.outputs), builder);
  TENON_TRY(builder.status());
  TENON_TRY(results.status().At(node.origin));
  return builder.Replace(*results);
}

}  // namespace

Status Expand(ir::Graph& graph, const PassContext& /*context*/) {
  // An expansion may emit operators that expand in their turn.
  for (bool expanded = true; expanded;) {
    expanded = false;
    for (const ir::NodeId id : graph.nodes()) {
      if (!graph.Has(id) || graph.node(id).op.def().expand == nullptr) continue;
      TENON_TRY(ExpandNode(graph, id));
      expanded = true;
    }
  }
  return Ok();
}

}  // namespace tenon::passes
