#include "frontend/passes/widen_narrow_floats.h"

#include <algorithm>
#include <map>
#include <set>

#include "ops/math/ceil_op.h"
#include "ops/math/floor_op.h"
#include "ops/math/hardmax_op.h"
#include "ops/math/mod_op.h"
#include "ops/math/round_op.h"
#include "ops/math/shrink_op.h"
#include "ops/math/sign_op.h"
#include "ops/math/thresholded_relu_op.h"
#include "ops/math/where_op.h"
#include "ops/tensor/cast_op.h"

namespace tenon::passes {
namespace {

// Whether the last bits of an input can move a result by more than its own.
bool HasJumps(const Op& op) {
  return op.Is<ops::CeilOp>() || op.Is<ops::FloorOp>() ||
         op.Is<ops::HardmaxOp>() || op.Is<ops::ModOp>() ||
         op.Is<ops::RoundOp>() || op.Is<ops::ShrinkOp>() ||
         op.Is<ops::SignOp>() || op.Is<ops::ThresholdedReluOp>();
}

class Widener {
 public:
  explicit Widener(ir::Graph& graph) : graph_(graph) {}

  bool IsNarrow(ValueId value) const {
    return value != kNoValue && graph_.fact(value).type.is_tensor() &&
           IsNarrowFloat(graph_.fact(value).type.element);
  }

  Status Widen(ir::NodeId id) {
    const ir::Node& node = graph_.node(id);
    ir::Builder builder(graph_, id);
    ValueIds inputs = node.inputs;
    for (ValueId& input : inputs) {
      if (IsNarrow(input)) input = Widened(input, builder);
    }
    ValueIds results = builder.EmitInstead(node.op, inputs);
    for (size_t i = 0; i < node.outputs.size(); ++i) {
      const ValueType type = builder.fact(node.outputs[i]).type;
      if (type.known() && builder.fact(results[i]).type != type) {
        const ValueId wide = results[i];
        results[i] = builder.Emit(ops::CastOp{.to = type.element}, {wide});
        if (MayStayUnrounded(node.outputs[i])) KeepUnrounded(results[i], wide);
      }
    }
    return builder.Replace(results);
  }

  // A Where, or a Cast to the type that a value has, takes narrow floats but
  // need not end a chain. Masked attention has both after its Softmax.
  Status PassOn(ir::NodeId id) {
    const ir::Node& node = graph_.node(id);
    const bool selects = node.op.Is<ops::WhereOp>();
    if (!selects && !node.op.Is<ops::CastOp>()) return Ok();
    const auto is_unrounded = [&](ValueId x) { return unrounded_.contains(x); };
    const ValueId input = node.inputs[0], output = node.outputs[0];
    if (std::ranges::none_of(node.inputs, is_unrounded) ||
        !MayStayUnrounded(output))
      return Ok();
    if (selects) return Widen(id);
    if (graph_.fact(input).type == graph_.fact(output).type)
      KeepUnrounded(output, widened_.at(input));
    return Ok();
  }

 private:
  void KeepUnrounded(ValueId narrow, ValueId wide) {
    widened_[narrow] = wide;
    unrounded_.insert(narrow);
  }

  ValueId Widened(ValueId narrow, Rewriter& rewriter) {
    if (const auto found = widened_.find(narrow); found != widened_.end())
      return found->second;
    const ValueId wide =
        rewriter.Emit(ops::CastOp{.to = ElementType::kFloat32}, {narrow});
    // A product can take over the Cast of its weights only if that is its own.
    if (!graph_.value(narrow).is_constant()) widened_[narrow] = wide;
    return wide;
  }

  // A second reader could tell the two numbers apart, and so could one that
  // compares, tests or counts.
  bool MayStayUnrounded(ValueId narrow) const {
    const ir::Value& value = graph_.value(narrow);
    if (value.is_output || value.users.empty() ||
        *value.users.begin() != *value.users.rbegin())
      return false;
    const ir::Node& reader = graph_.node(*value.users.begin());
    return !HasJumps(reader.op) &&
           std::ranges::all_of(reader.outputs, [&](ValueId output) {
             return output == kNoValue || IsNarrow(output);
           });
  }

  ir::Graph& graph_;
  // The float32 that widened nodes read in the place of a narrow value.
  std::map<ValueId, ValueId> widened_;
  // The narrow values whose float32 has more bits than they do.
  std::set<ValueId> unrounded_;
};

}  // namespace

Status WidenNarrowFloats(ir::Graph& graph, const Context& context) {
  Widener widener(graph);
  const auto is_narrow = [&](ValueId value) { return widener.IsNarrow(value); };
  for (const ir::NodeId id : graph.nodes()) {
    if (!graph.Has(id)) continue;
    const ir::Node& node = graph.node(id);
    const lower::Target target = context.target.For(graph, node);
    const KernelSet* kernels =
        target.table.Kernels(node.op.def(), target.backend);
    if (kernels != nullptr && !kernels->takes_narrow_floats &&
        std::ranges::any_of(node.inputs, is_narrow)) {
      TENON_TRY(widener.Widen(id));
    } else {
      TENON_TRY(widener.PassOn(id));
    }
  }
  return Ok();
}

}  // namespace tenon::passes
