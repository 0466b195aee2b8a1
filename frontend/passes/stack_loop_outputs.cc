#include "frontend/passes/stack_loop_outputs.h"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "frontend/passes/copy_body.h"
#include "frontend/passes/rewrite.h"
#include "ops/control/loop_op.h"
#include "ops/math/equal_op.h"
#include "ops/math/where_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/shape/shape_op.h"
#include "ops/shape/squeeze_op.h"
#include "ops/tensor/concat_op.h"

namespace tenon::passes {
namespace {

// Where the state starts among a body's inputs, and among its outputs.
constexpr size_t kStateInput = 2;
constexpr size_t kStateOutput = 1;

// The row that is appended to a carried value, if nothing else in the body
// reads that value. Otherwise kNoValue.
ValueId AppendedRow(const ir::Graph& body, size_t carried) {
  const ValueId before = body.inputs()[kStateInput + carried];
  const ValueId after = body.outputs()[kStateOutput + carried];
  const ir::Node* node = body.producer(after);
  const auto* concat = node != nullptr ? node->op.As<ops::ConcatOp>() : nullptr;
  if (concat == nullptr || node->inputs.size() != 2 ||
      node->inputs[0] != before || body.value(before).users.size() != 1 ||
      body.value(before).is_output || !body.value(after).users.empty() ||
      std::ranges::count(body.outputs(), after) != 1)
    return kNoValue;
  const Fact& row = body.fact(node->inputs[1]);
  const bool is_row =
      row.shape && concat->axis.In(row.rank()) == 0 && row.dims()[0] == 1;
  return is_row ? node->inputs[1] : kNoValue;
}

// The carried values pass through unchanged, and their rows are new outputs.
std::unique_ptr<ir::Graph> StackingBody(const ir::Graph& body,
                                        const std::vector<size_t>& growing) {
  std::unique_ptr<ir::Graph> copy = CopyOfBody(body);
  for (const size_t carried : growing) {
    const ValueId after = copy->outputs()[kStateOutput + carried];
    copy->AddOutput(AppendedRow(*copy, carried));
    copy->ReplaceUses(after, copy->inputs()[kStateInput + carried]);
    copy->EraseIfUnused(*copy->value(after).producer);
  }
  return copy;
}

// After no trips, the rows' other extents are guesses, which Concat would hold
// against a start that is empty too. They then take those of the start.
ValueId EmitAppended(ValueId start, ValueId rows, Rewriter& rewriter) {
  const std::optional<Shape> row =
      ToNumbers(rewriter.fact(rows).dims().slice(1));
  if (!row || row != ToNumbers(rewriter.fact(start).dims().slice(1))) {
    const ValueId zero = rewriter.Integers({0});
    const ValueId is_empty = rewriter.Emit(
        ops::EqualOp{}, {rewriter.Emit(ops::ShapeOp{.end = 1}, {rows}), zero});
    const ValueId no_rows =
        rewriter.Emit(ops::ConcatOp{.axis = 0},
                      {zero, rewriter.Emit(ops::ShapeOp{.start = 1}, {start})});
    const ValueId target = rewriter.Emit(
        ops::WhereOp{},
        {is_empty, no_rows, rewriter.Emit(ops::ShapeOp{}, {rows})});
    rows = rewriter.Emit(ops::ReshapeOp{.allowzero = true}, {rows, target});
  }
  return rewriter.Emit(ops::ConcatOp{.axis = 0}, {start, rows});
}

Replacement Stack(const ir::Node& loop, ir::Builder& builder) {
  if (!loop.op.Is<ops::LoopOp>()) return {};
  const ir::Subgraph& body = loop.bodies[0];
  if (body.graph->has_shape_error()) return {};
  std::vector<size_t> growing;
  for (size_t i = 0; kStateInput + i < body.graph->inputs().size(); ++i) {
    if (AppendedRow(*body.graph, i) != kNoValue) growing.push_back(i);
  }
  if (growing.empty()) return {};

  builder.OfferBodies(1, [&](Body, std::span<const Fact>) {
    return ir::Subgraph{StackingBody(*body.graph, growing), body.captures};
  });
  const size_t count = loop.outputs.size();
  ValueIds results = builder.Emit(
      loop.op, loop.inputs, SmallVector<bool>(count + growing.size(), true));
  for (size_t i = 0; i < growing.size(); ++i) {
    const ValueId rows = builder.Emit(
        ops::SqueezeOp{}, {results[count + i], builder.Integers({1})});
    ValueId& all = results[growing[i]];
    if (!builder.fact(all).shape || !builder.fact(rows).shape ||
        builder.fact(all).rank() != builder.fact(rows).rank())
      return {};
    all = EmitAppended(all, rows, builder);
  }
  results.resize(count);
  return {results};
}

}  // namespace

Status StackLoopOutputs(ir::Graph& graph, const PassContext& context) {
  if (graph.nodes_with_bodies().empty()) return Ok();
  return ForEachNode(graph, [&](ir::NodeId id) {
    const auto stack = [&](ir::Builder& builder) {
      return Stack(graph.node(id), builder);
    };
    return TryRewrite(graph, id, context, stack).status();
  });
}

}  // namespace tenon::passes
