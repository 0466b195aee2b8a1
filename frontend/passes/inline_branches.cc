#include "frontend/passes/inline_branches.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "frontend/passes/copy_body.h"
#include "frontend/passes/fold_constants.h"
#include "ops/control/if_op.h"

namespace tenon::passes {
namespace {

// Null unless the node is an If that can give way to one of its branches.
const ir::Subgraph* TakenBranch(const ir::Graph& graph, const ir::Node& node) {
  const auto* op = node.op.As<ops::IfOp>();
  if (op == nullptr) return nullptr;
  const std::optional<Tensor>& condition = graph.fact(node.inputs[0]).constant;
  if (!condition || condition->size() != 1) return nullptr;
  const Body taken =
      *condition->data<bool>() ? op->then_branch : op->else_branch;
  const ir::Subgraph& branch = node.bodies[taken.index];
  for (size_t i = 0; i < node.outputs.size(); ++i) {
    // The other branch may have made the output optional.
    if (branch.graph->fact(branch.graph->outputs()[i]).type !=
        graph.fact(node.outputs[i]).type) {
      return nullptr;
    }
  }
  return &branch;
}

}  // namespace

Status InlineBranches(ir::Graph& graph, const PassContext& context) {
  // A branch may bring a constant that decides a later If, or an If of its own.
  std::vector<ir::NodeId> pending = graph.nodes();
  std::ranges::reverse(pending);
  for (bool inlined = false; !pending.empty();) {
    const ir::NodeId id = pending.back();
    pending.pop_back();
    if (inlined && graph.Has(id)) TENON_TRY(InferAndFold(graph, id, context));
    const ir::Subgraph* branch =
        graph.Has(id) ? TakenBranch(graph, graph.node(id)) : nullptr;
    if (branch == nullptr) continue;
    const ir::NodeId first_new = graph.next_node();
    const ValueIds results = CopyBodyInto(*branch, graph, id);
    TENON_TRY(ir::Builder(graph, id).Replace(results));
    const std::vector<ir::NodeId> added = graph.NodesFrom(first_new);
    pending.insert(pending.end(), added.rbegin(), added.rend());
    inlined = true;
  }
  return Ok();
}

}  // namespace tenon::passes
