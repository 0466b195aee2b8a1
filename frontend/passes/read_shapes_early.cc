#include "frontend/passes/read_shapes_early.h"

#include <algorithm>
#include <optional>

#include "frontend/passes/reshape_to.h"
#include "frontend/passes/rewrite.h"
#include "ops/shape/shape_op.h"

namespace tenon::passes {
namespace {

// Whether no node but `reader` needs more of the value than its shape.
bool IsOnlyMeasured(const ir::Graph& graph, ValueId id, ir::NodeId reader) {
  const ir::Value& value = graph.value(id);
  return !value.is_output &&
         std::ranges::all_of(value.users, [&](ir::NodeId user) {
           return user == reader || graph.node(user).op.Is<ops::ShapeOp>();
         });
}

ValueId EarlierShape(const ir::Graph& graph, ir::NodeId id,
                     Rewriter& rewriter) {
  const ir::Node& shape = graph.node(id);
  if (!shape.op.Is<ops::ShapeOp>()) return kNoValue;
  const std::optional<Dims>& extents = graph.fact(shape.outputs[0]).elements;
  if (!extents) return kNoValue;
  ValueId source = shape.inputs[0];
  ir::NodeId reader = id;
  // The bound keeps a long chain with many Shapes from taking quadratic time.
  constexpr int kMostSteps = 16;
  for (int i = 0; i < kMostSteps && IsOnlyMeasured(graph, source, reader);
       ++i) {
    const ir::Node* node = graph.producer(source);
    if (node == nullptr || node->input(0) == kNoValue ||
        !FollowFromShape(*extents, graph.fact(node->inputs[0])))
      break;
    reader = *graph.value(source).producer;
    source = node->inputs[0];
  }
  return source == shape.inputs[0] ? kNoValue
                                   : EmitExtents(rewriter, *extents, source);
}

}  // namespace

Status ReadShapesEarly(ir::Graph& graph, const PassContext& context) {
  return RewriteNodes(graph, context, [&](ir::NodeId id, ir::Builder& builder) {
    return Replacement{{EarlierShape(graph, id, builder)}};
  });
}

}  // namespace tenon::passes
