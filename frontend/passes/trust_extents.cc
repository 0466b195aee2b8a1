#include "frontend/passes/trust_extents.h"

#include <algorithm>
#include <vector>

#include "frontend/ir/computed_reshape.h"
#include "frontend/passes/fold_constants.h"
#include "ops/linalg/mat_mul_op.h"
#include "ops/math/softmax_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/tensor/transpose_op.h"

namespace tenon::passes {
namespace {

// For each value, whether it leads to a product that has a Softmax before it.
std::vector<bool> LeadToAttention(const ir::Graph& graph,
                                  const std::vector<ir::NodeId>& nodes) {
  std::vector<bool> leads(graph.value_count());
  const auto leads_on = [&](ValueId value) {
    return value != kNoValue && leads[static_cast<size_t>(value)];
  };
  const auto first_softmax = std::ranges::find_if(nodes, [&](ir::NodeId id) {
    return graph.node(id).op.Is<ops::SoftmaxOp>();
  });
  for (auto id = nodes.end(); id != nodes.begin();) {
    const ir::Node& node = graph.node(*--id);
    const bool attends = id > first_softmax && node.op.Is<ops::MatMulOp>() &&
                         !graph.fact(node.inputs[1]).constant;
    if (attends || std::ranges::any_of(node.outputs, leads_on)) {
      ir::ForEachUse(
          node, [&](ValueId use) { leads[static_cast<size_t>(use)] = true; });
    }
  }
  return leads;
}

template <OpClass O>
const ir::Node* SoleReader(const ir::Graph& graph, const ir::Node& node) {
  const ir::Value& value = graph.value(node.outputs[0]);
  if (value.is_output || value.users.size() != 1) return nullptr;
  const ir::Node& reader = graph.node(*value.users.begin());
  return reader.op.Is<O>() ? &reader : nullptr;
}

// Beside a -1, a single 0 is enough to copy an extent. PyTorch writes such a
// target to transpose keys, and then restores more axes, where the 0 has
// nothing to copy and the run fails.
bool LeavesNoSingleZero(const ir::Graph& graph, const ir::Node& reshape) {
  const Dims& target = *graph.fact(reshape.inputs[1]).elements;
  if (std::ranges::count(target, Dim(-1)) == 0) return true;
  const ir::Node* next = SoleReader<ops::TransposeOp>(graph, reshape);
  if (next != nullptr) next = SoleReader<ops::ReshapeOp>(graph, *next);
  if (next == nullptr) return false;
  const std::optional<Dims>& restored = graph.fact(next->outputs[0]).shape;
  return restored && restored->size() > target.size();
}

}  // namespace

Status TrustExtents(ir::Graph& graph, const Context& context) {
  const std::vector<ir::NodeId> nodes = graph.nodes();
  const std::vector<bool> leads = LeadToAttention(graph, nodes);
  bool has_gained = false;
  for (const ir::NodeId id : nodes) {
    if (has_gained && graph.Has(id))
      TENON_TRY(InferAndFold(graph, id, context));
    if (!graph.Has(id)) continue;
    const ir::Node& node = graph.node(id);
    if (!ir::GainsByAllowZero(graph, node) ||
        !leads[static_cast<size_t>(node.outputs[0])] ||
        !LeavesNoSingleZero(graph, node))
      continue;
    has_gained = true;
    ir::Builder builder(graph, id);
    TENON_TRY(builder.Replace(
        {builder.Emit(ops::ReshapeOp{.allowzero = true}, node.inputs)}));
  }
  return Ok();
}

}  // namespace tenon::passes
