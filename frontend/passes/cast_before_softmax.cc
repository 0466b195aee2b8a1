#include "frontend/passes/cast_before_softmax.h"

#include "ops/math/log_softmax_op.h"
#include "ops/math/softmax_op.h"
#include "ops/tensor/cast_op.h"

namespace tenon::passes {
namespace {

bool CastsToWideFloat(const Op& op) {
  const auto* cast = op.As<ops::CastOp>();
  return cast != nullptr && (cast->to == ElementType::kFloat32 ||
                             cast->to == ElementType::kFloat64);
}

// With a second reader, the two would see different numbers.
bool IsNarrowSoftmaxWithOneReader(const ir::Graph& graph, ValueId id) {
  const ir::Value& value = graph.value(id);
  const ir::Node* source = graph.producer(id);
  return source != nullptr &&
         (source->op.Is<ops::SoftmaxOp>() ||
          source->op.Is<ops::LogSoftmaxOp>()) &&
         IsNarrowFloat(value.fact.type.element) && !value.is_output &&
         value.users.size() == 1;
}

}  // namespace

Status CastBeforeSoftmax(ir::Graph& graph, const PassContext& /*context*/) {
  return ForEachNode(graph, [&](ir::NodeId id) {
    const ir::Node& cast = graph.node(id);
    if (!CastsToWideFloat(cast.op) ||
        !IsNarrowSoftmaxWithOneReader(graph, cast.inputs[0])) {
      return Ok();
    }
    const ir::Node& softmax = *graph.producer(cast.inputs[0]);
    ir::Builder builder(graph, id);
    const ValueId wide = builder.Emit(cast.op, {softmax.inputs[0]});
    return builder.Replace({builder.Emit(softmax.op, {wide})});
  });
}

}  // namespace tenon::passes
