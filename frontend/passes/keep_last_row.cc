#include "frontend/passes/keep_last_row.h"

#include <algorithm>
#include <cstdint>

#include "frontend/ir/inference.h"
#include "frontend/passes/fold_constants.h"
#include "frontend/passes/row_cutter.h"
#include "ops/control/if_op.h"
#include "ops/tensor/gather_op.h"

namespace tenon::passes {
namespace {

ValueId GatherLastRow(ValueId value, Rewriter& rewriter) {
  const Dims& dims = rewriter.fact(value).dims();
  for (int64_t axis = 0; axis + 1 < std::ssize(dims); ++axis) {
    if (dims[axis] == 1) continue;
    value = rewriter.Emit(ops::GatherOp{.axis = axis},
                          {value, rewriter.Integers({-1})});
  }
  return value;
}

// Builds it at the end of the graph, beside the nodes that are there.
Result<ValueId> EmitLastRow(ir::Graph& graph, ValueId result) {
  ir::Builder builder(graph, graph.producer(result)->origin);
  // The last row is the last whichever way a value is viewed or broadcast.
  const RowCutter cutter(graph, result,
                         [](const ir::Node&, ValueId) { return true; });
  const ValueId row = cutter.Emit(
      builder, [&](ValueId value) { return GatherLastRow(value, builder); });
  TENON_TRY(builder.status());
  return row;
}

Status KeepLastRowOfBranches(ir::Graph& graph, ValueId result,
                             const PassContext& context) {
  const ir::Node& node = *graph.producer(result);
  const size_t output =
      std::ranges::find(node.outputs, result) - node.outputs.begin();
  for (const ir::Subgraph& branch : node.bodies) {
    if (!branch.graph->has_shape_error())
      TENON_TRY(KeepLastRow(*branch.graph, output, context));
  }
  return ir::InferNode(graph, node);
}

}  // namespace

Status KeepLastRow(ir::Graph& graph, size_t output,
                   const PassContext& context) {
  const ValueId result = graph.outputs()[output];
  const ir::Value& value = graph.value(result);
  if (!value.producer || !value.users.empty() ||
      std::ranges::count(graph.outputs(), result) > 1)
    return Ok();
  const ir::NodeId producer = *value.producer;
  if (graph.node(producer).op.Is<ops::IfOp>())
    return KeepLastRowOfBranches(graph, result, context);

  // A stand-in holds the output's place while new nodes read the old value.
  const ValueId stand_in = graph.AddValue({});
  graph.ReplaceUses(result, stand_in);
  const ir::NodeId first_new = graph.next_node();
  TENON_ASSIGN(const ValueId row, EmitLastRow(graph, result));
  graph.ReplaceUses(stand_in, row);
  graph.EraseIfUnused(producer);
  return FoldNodesFrom(graph, first_new, context);
}

}  // namespace tenon::passes
