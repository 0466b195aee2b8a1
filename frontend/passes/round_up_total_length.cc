#include "frontend/passes/round_up_total_length.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "ops/contrib/group_query_attention_op.h"
#include "ops/math/greater_op.h"
#include "ops/math/max_op.h"
#include "ops/math/min_op.h"
#include "ops/math/where_op.h"
#include "ops/shape/shape_op.h"
#include "ops/tensor/cast_op.h"

namespace tenon::passes {
namespace {

InputIds<ops::GroupQueryAttentionOp> InputsOf(const ir::Node& node) {
  return InputIds<ops::GroupQueryAttentionOp>::Of(node.inputs);
}

// Nodes that can share one rounded total, which is computed for every token.
using Layers = std::vector<ir::NodeId>;

bool ReportsScores(const ir::Node& node) {
  constexpr size_t kOutputQk = 3;
  return node.outputs.size() > kOutputQk && node.outputs[kOutputQk] != kNoValue;
}

// A bias and the scores have a column for each token, so their plans change
// anyway.
bool Gains(const ir::Graph& graph, const ir::Node& node,
           const ir::Target& target) {
  return node.op.Is<ops::GroupQueryAttentionOp>() &&
         InputsOf(node).past_key != kNoValue &&
         InputsOf(node).attention_bias == kNoValue && !ReportsScores(node) &&
         graph.fact(InputsOf(node).query).shape &&
         graph.fact(InputsOf(node).past_key).shape &&
         !graph.fact(InputsOf(node).total_sequence_length).constant &&
         target.For(graph, node).backend != ir::kHostBackend;
}

// The cache of `next` must exist by the time of `first`.
bool CanShare(const ir::Graph& graph, const ir::Node& first,
              const ir::Node& next) {
  const auto length = [&](const ir::Node& node) {
    return graph.fact(InputsOf(node).query).dims()[1];
  };
  return InputsOf(first).total_sequence_length ==
             InputsOf(next).total_sequence_length &&
         length(first) == length(next) &&
         graph.producer(InputsOf(next).past_key) == nullptr;
}

ValueId EmitExtent(ValueId tensor, size_t axis, ir::Builder& builder) {
  const auto start = static_cast<int64_t>(axis);
  return builder.Emit(ops::ShapeOp{.start = start, .end = start + 1}, {tensor});
}

// From an input if one has that extent, so that the host need not wait for any
// step on the device.
ValueId EmitLength(const ir::Graph& graph, ValueId query,
                   ir::Builder& builder) {
  for (const ValueId input : graph.inputs()) {
    const Fact& fact = graph.fact(input);
    if (!fact.type.is_tensor() || !fact.shape) continue;
    const auto* const same =
        std::ranges::find(fact.dims(), graph.fact(query).dims()[1]);
    if (same != fact.dims().end())
      return EmitExtent(input, same - fact.dims().begin(), builder);
  }
  return EmitExtent(query, 1, builder);
}

// The smallest capacity serves all, since a larger cache keeps its size. One
// that slides keeps it whatever the total.
ValueId EmitRoundedTotal(const ir::Graph& graph, const Layers& layers,
                         ir::Builder& builder) {
  ValueIds capacities = {builder.Integers({INT32_MAX})};
  for (const ir::NodeId id : layers) {
    const ir::Node& node = graph.node(id);
    if (!node.op.As<ops::GroupQueryAttentionOp>()->sliding_window_cache)
      capacities.push_back(EmitExtent(InputsOf(node).past_key, 2, builder));
  }
  const ir::Node& first = graph.node(layers[0]);
  const ValueId capacity = builder.Emit(ops::MinOp{}, capacities);
  const ValueId total = builder.Emit(ops::CastOp{.to = ElementType::kInt64},
                                     {InputsOf(first).total_sequence_length});
  const ValueId has_past =
      builder.Emit(ops::GreaterOp{},
                   {total, EmitLength(graph, InputsOf(first).query, builder)});
  const ValueId rounded = builder.Emit(
      ops::WhereOp{},
      {has_past, builder.Emit(ops::MaxOp{}, {total, capacity}), total});
  return builder.Emit(ops::CastOp{.to = ElementType::kInt32}, {rounded});
}

Status RoundUp(ir::Graph& graph, const Layers& layers, const ir::Target& host) {
  const ir::NodeId first_new = graph.next_node();
  ir::Builder before_first(graph, layers[0]);
  const ValueId total = EmitRoundedTotal(graph, layers, before_first);
  TENON_TRY(before_first.status());
  for (const ir::NodeId id : graph.NodesFrom(first_new)) {
    if (host.CanRun(graph, graph.node(id))) continue;
    graph.EraseIfUnused(*graph.value(total).producer);
    return Ok();
  }
  for (const ir::NodeId id : layers) {
    auto inputs = InputsOf(graph.node(id));
    inputs.total_sequence_length = total;
    ir::Builder builder(graph, id);
    TENON_TRY(builder.Replace(builder.EmitInstead(graph.node(id).op, inputs)));
  }
  return Ok();
}

}  // namespace

Status RoundUpTotalLength(ir::Graph& graph, const PassContext& context) {
  if (context.target.backend == ir::kHostBackend) return Ok();
  std::vector<Layers> groups;
  for (const ir::NodeId id : graph.nodes()) {
    const ir::Node& node = graph.node(id);
    if (!Gains(graph, node, context.target)) continue;
    if (groups.empty() || !CanShare(graph, graph.node(groups.back()[0]), node))
      groups.emplace_back();
    groups.back().push_back(id);
  }
  for (const Layers& layers : groups)
    TENON_TRY(RoundUp(graph, layers, context.target.OnHost()));
  return Ok();
}

}  // namespace tenon::passes
