#include "frontend/passes/widen_narrow_floats.h"

#include <algorithm>
#include <map>

#include "ops/tensor/cast_op.h"

namespace tenon::passes {
namespace {

// The float32 that a widened node gave, by the narrow value that was cast from
// it. A chain of such nodes then rounds only at its end.
using Unrounded = std::map<ValueId, ValueId>;

Status Widen(ir::Graph& graph, ir::NodeId id,
             FunctionRef<bool(ValueId)> is_narrow, Unrounded& unrounded) {
  const ir::Node& node = graph.node(id);
  ir::Builder builder(graph, id);
  ValueIds inputs = node.inputs;
  for (ValueId& input : inputs) {
    if (!is_narrow(input)) continue;
    const auto wide = unrounded.find(input);
    input =
        wide != unrounded.end()
            ? wide->second
            : builder.Emit(ops::CastOp{.to = ElementType::kFloat32}, {input});
  }
  ValueIds results = builder.EmitInstead(node.op, inputs);
  for (size_t i = 0; i < node.outputs.size(); ++i) {
    const ValueType type = builder.fact(node.outputs[i]).type;
    if (type.known() && builder.fact(results[i]).type != type) {
      const ValueId wide = results[i];
      results[i] = builder.Emit(ops::CastOp{.to = type.element}, {wide});
      unrounded[results[i]] = wide;
    }
  }
  return builder.Replace(results);
}

}  // namespace

Status WidenNarrowFloats(ir::Graph& graph, const Context& context) {
  const auto is_narrow = [&](ValueId value) {
    return value != kNoValue && graph.fact(value).type.is_tensor() &&
           IsNarrowFloat(graph.fact(value).type.element);
  };
  Unrounded unrounded;
  for (const ir::NodeId id : graph.nodes()) {
    if (!graph.Has(id)) continue;
    const ir::Node& node = graph.node(id);
    const lower::Target target = context.target.For(graph, node);
    const KernelSet* kernels =
        target.table.Kernels(node.op.def(), target.backend);
    if (kernels != nullptr && !kernels->takes_narrow_floats &&
        std::ranges::any_of(node.inputs, is_narrow)) {
      TENON_TRY(Widen(graph, id, is_narrow, unrounded));
    }
  }
  return Ok();
}

}  // namespace tenon::passes
