#include "frontend/ir/computed_reshape.h"

#include "frontend/ir/inference.h"
#include "ops/shape/reshape_op.h"

namespace tenon::ir {
namespace {

// Whether it is a Reshape of which `allowzero` would tell inference more, and
// change the result only for an empty input.
bool GainsByAllowZero(const Graph& graph, const Node& node) {
  const auto* reshape = node.op.As<ops::ReshapeOp>();
  if (reshape == nullptr || reshape->allowzero) return false;
  const std::optional<Dims>& source = graph.fact(node.inputs[0]).shape;
  const std::optional<Dims>& target = graph.fact(node.inputs[1]).elements;
  const std::optional<Dims>& result = graph.fact(node.outputs[0]).shape;
  if (!source || !target || !result) return false;
  const Dim size = Product(*source);
  bool gains = false;
  for (size_t i = 0; i < target->size(); ++i) {
    const Dim extent = (*target)[i];
    if (extent == 0) return false;
    if (extent.is_number() || extent == (*result)[i]) continue;
    if (!extent.NeverNegative() || FloorDivide(size, extent) * extent != size)
      return false;
    gains = true;
  }
  return gains;
}

}  // namespace

bool HasExtentUnlessZero(const Fact& target, const Fact& result, size_t axis,
                         Dim extent) {
  if (result.dims()[axis] == extent) return true;
  return !extent.is_number() && target.elements &&
         (*target.elements)[axis] == extent;
}

Status InferAsIfNotEmpty(Graph& graph) {
  bool has_gained = false;
  for (const NodeId id : graph.nodes()) {
    const Node& node = graph.node(id);
    if (has_gained) TENON_TRY(InferNode(graph, node).At(node.origin));
    if (!GainsByAllowZero(graph, node)) continue;
    has_gained = true;
    const Node literal = {node.origin, ops::ReshapeOp{.allowzero = true},
                          node.inputs, node.outputs};
    TENON_TRY(InferNode(graph, literal).At(node.origin));
  }
  return Ok();
}

}  // namespace tenon::ir
