#include "frontend/passes/remove_dead_code.h"

#include <algorithm>
#include <vector>

namespace tenon::passes {

Status RemoveDeadCode(ir::Graph& graph, const PassContext& /*context*/) {
  std::vector<ir::NodeId> nodes = graph.nodes();
  std::ranges::reverse(nodes);
  for (const ir::NodeId id : nodes) {
    if (!graph.Has(id)) continue;
    graph.PruneCaptures(id);
    graph.EraseIfUnused(id);
  }
  return Ok();
}

}  // namespace tenon::passes
