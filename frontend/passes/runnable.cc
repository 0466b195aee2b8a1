#include "frontend/passes/runnable.h"

#include <algorithm>
#include <ranges>
#include <vector>

namespace tenon::passes {

bool KeepIfRunnable(ir::Graph& graph, ir::NodeId first,
                    const PassContext& context) {
  const std::vector<ir::NodeId> added = graph.NodesFrom(first);
  const auto is_known = [&](ValueId input) {
    return input == kNoValue || graph.fact(input).constant;
  };
  const auto is_runnable = [&](ir::NodeId id) {
    const ir::Node& node = graph.node(id);
    return context.target.CanRun(graph, node) ||
           (std::ranges::all_of(node.inputs, is_known) &&
            context.target.OnHost().CanRun(graph, node));
  };
  if (std::ranges::all_of(added, is_runnable)) return true;
  for (const ir::NodeId id : std::views::reverse(added)) {
    if (graph.Has(id)) graph.EraseIfUnused(id);
  }
  return false;
}

}  // namespace tenon::passes
