#include "frontend/passes/fold_constants.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "frontend/ir/inference.h"
#include "frontend/passes/fold_cost.h"
#include "frontend/passes/widen_narrow_floats.h"

namespace tenon::passes {
namespace {

// A result may be this much larger than what it is made from: enough to widen
// float16 weights, and not enough to spell out a large Expand for good.
constexpr int64_t kMostGrowth = 2;
constexpr int64_t kFreeBytes = int64_t{1} << 20;

struct InputBytes {
  int64_t all = 0;
  int64_t freed = 0;  // Once the node is gone.
};

// Nothing unless all the inputs are constant.
std::optional<InputBytes> CountInputBytes(const ir::Graph& graph,
                                          const ir::Node& node) {
  InputBytes bytes;
  for (const ValueId input : node.inputs) {
    if (input == kNoValue) continue;
    const ir::Value& value = graph.value(input);
    if (!value.fact.constant) return std::nullopt;
    const int64_t size = StoredBytes(*value.fact.constant);
    bytes.all += size;
    const bool has_one_user = *value.users.begin() == *value.users.rbegin();
    if (has_one_user && !value.is_output)
      bytes.freed += size / std::ssize(value.users);
  }
  return bytes;
}

// An output whose size depends on the data counts as empty. Nothing if one is
// not a tensor.
std::optional<int64_t> CountOutputBytes(const ir::Graph& graph,
                                        const ir::Node& node) {
  int64_t bytes = 0;
  for (const ValueId output : node.outputs) {
    if (output == kNoValue) continue;
    const Fact& fact = graph.fact(output);
    if (!fact.type.is_tensor()) return std::nullopt;
    const Dim size = fact.size();
    if (size.is_number())
      bytes += size.number() * static_cast<int64_t>(SizeOf(fact.type.element));
    bytes = std::min(bytes, INT64_MAX / 2);
  }
  return bytes;
}

// Runs the node as a program of its own, on the host.
Result<std::vector<Value>> Evaluate(const ir::Graph& graph,
                                    const ir::Node& node, int64_t most_bytes,
                                    const PassContext& context) {
  PassContext host = context;
  host.target = context.target.OnHost();
  ir::Graph single(graph.symbols());
  const auto copy = [&](ValueIds values, bool are_inputs) {
    for (ValueId& value : values) {
      if (value == kNoValue) continue;
      value = single.AddValue(graph.fact(value));
      if (!are_inputs) single.AddOutput(value);
    }
    return values;
  };
  single.AddNode({node.origin, node.op, copy(node.inputs, /*are_inputs=*/true),
                  copy(node.outputs, /*are_inputs=*/false)});
  TENON_TRY(WidenNarrowFloats(single, host));
  // Beside the results, there is room for a copy and for scratch space.
  const Limits limits = {
      .rank = context.limits.rank,
      .run_bytes = 4 * std::min(most_bytes, INT64_MAX / 8) + kFreeBytes};
  return context.evaluate(single, limits);
}

// The constants that stand for the node's outputs, if they can be had.
std::optional<std::vector<Value>> Results(const ir::Graph& graph,
                                          const ir::Node& node,
                                          const PassContext& context) {
  if (node.outputs.size() == 1 && node.outputs[0] != kNoValue &&
      graph.fact(node.outputs[0]).constant) {
    return std::vector<Value>{*graph.fact(node.outputs[0]).constant};
  }
  const std::optional<InputBytes> inputs = CountInputBytes(graph, node);
  if (!inputs || node.op.behavior().random || !node.bodies.empty())
    return std::nullopt;
  if (auto known = context.ledger.folded.Find(graph, node)) return known;
  int64_t& spare = context.ledger.spare_bytes;
  const int64_t budget =
      std::min(kFreeBytes + kMostGrowth * inputs->all, spare + inputs->freed);
  const std::optional<int64_t> outputs = CountOutputBytes(graph, node);
  if (!outputs || *outputs > budget) return std::nullopt;
  const double work = FoldingWork(graph, node, inputs->all + *outputs);
  if (work > context.ledger.spare_work) return std::nullopt;
  context.ledger.spare_work -= work;
  // A node that fails stays, to report its error if a run ever reaches it.
  Result<std::vector<Value>> results =
      Evaluate(graph, node, std::max(budget, inputs->all), context);
  if (!results.ok()) return std::nullopt;
  int64_t growth = -inputs->freed;
  for (const Value& result : *results) growth += StoredBytes(result.tensor());
  if (growth > spare) return std::nullopt;
  spare -= growth;
  context.ledger.folded.Add(graph, node, *results);
  return *std::move(results);
}

Status FoldNode(ir::Graph& graph, ir::NodeId id, const PassContext& context) {
  const ir::Node& node = graph.node(id);
  const std::optional<std::vector<Value>> results =
      Results(graph, node, context);
  if (!results) return Ok();
  ir::Builder builder(graph, id);
  ValueIds constants = node.outputs;
  auto next = results->begin();
  for (ValueId& constant : constants) {
    if (constant != kNoValue) constant = builder.Constant((next++)->tensor());
  }
  return builder.Replace(constants);
}

}  // namespace

Status InferAndFold(ir::Graph& graph, ir::NodeId id,
                    const PassContext& context) {
  TENON_TRY(ir::InferNode(graph, graph.node(id)).At(graph.node(id).origin));
  return FoldNode(graph, id, context);
}

Status FoldConstants(ir::Graph& graph, const PassContext& context) {
  return ForEachNode(
      graph, [&](ir::NodeId id) { return InferAndFold(graph, id, context); });
}

Status FoldNodesFrom(ir::Graph& graph, ir::NodeId first,
                     const PassContext& context) {
  for (const ir::NodeId id : graph.NodesFrom(first)) {
    if (graph.Has(id)) TENON_TRY(FoldNode(graph, id, context));
  }
  return Ok();
}

}  // namespace tenon::passes
