#include "frontend/passes/rewrite.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include "frontend/passes/fold_constants.h"

namespace tenon::passes {
namespace {

bool RunsOrFolds(const ir::Graph& graph, const ir::Node& node,
                 const ir::Target& target) {
  const auto is_known = [&](ValueId input) {
    return input == kNoValue || graph.fact(input).constant;
  };
  return target.CanRun(graph, node) ||
         (std::ranges::all_of(node.inputs, is_known) &&
          target.OnHost().CanRun(graph, node));
}

void ReplaceValues(ir::Graph& graph, const Replacement& replacement) {
  for (size_t i = 0; i < replacement.replaced.size(); ++i)
    graph.ReplaceUses(replacement.replaced[i], replacement.results[i]);
  for (const ValueId value : replacement.replaced) {
    const std::optional<ir::NodeId> producer = graph.value(value).producer;
    if (producer && graph.Has(*producer)) graph.EraseIfUnused(*producer);
  }
}

}  // namespace

Result<bool> TryRewrite(ir::Graph& graph, ir::NodeId id,
                        const PassContext& context,
                        FunctionRef<Replacement(ir::Builder&)> build) {
  const ir::NodeId first_new = graph.next_node();
  ir::Builder builder(graph, id);
  const Replacement replacement = build(builder);
  TENON_TRY(builder.status());
  const std::vector<ir::NodeId> added = graph.NodesFrom(first_new);
  const auto is_absent = [](ValueId value) { return value == kNoValue; };
  const auto can_stay = [&](ir::NodeId each) {
    return RunsOrFolds(graph, graph.node(each), context.target);
  };
  if (std::ranges::all_of(replacement.results, is_absent) ||
      !std::ranges::all_of(added, can_stay)) {
    for (const ir::NodeId each : std::views::reverse(added)) {
      if (graph.Has(each)) graph.EraseIfUnused(each);
    }
    return false;
  }
  if (replacement.replaced.empty()) {
    TENON_TRY(builder.Replace(replacement.results));
  } else {
    ReplaceValues(graph, replacement);
  }
  TENON_TRY(FoldNodesFrom(graph, first_new, context));
  return true;
}

Status RewriteNodes(ir::Graph& graph, const PassContext& context,
                    FunctionRef<Replacement(ir::NodeId, ir::Builder&)> build,
                    const char* file) {
  int64_t& rewrites = context.ledger.rewrites[{file}];
  return ForEachNode(graph, [&](ir::NodeId id) -> Status {
    TENON_ASSIGN(const bool has_changed,
                 TryRewrite(graph, id, context, [&](ir::Builder& builder) {
                   return build(id, builder);
                 }));
    rewrites += has_changed;
    return Ok();
  });
}

}  // namespace tenon::passes
