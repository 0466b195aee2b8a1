#include "frontend/passes/widen_narrow_floats.h"

#include <algorithm>
#include <map>
#include <set>

#include "ops/math/div_op.h"
#include "ops/math/floor_op.h"
#include "ops/math/where_op.h"
#include "ops/tensor/cast_op.h"

namespace tenon::passes {
namespace {

// Keeps the pass linear in the size of the graph.
constexpr int kMostNodesOnPaths = 16;

// PyTorch exports `//` and `%` with these two, and neither it nor ONNX Runtime
// rounds the quotient.
bool IsFloorDivision(const ir::Graph& graph, const ir::Node& node) {
  if (!node.op.Is<ops::FloorOp>()) return false;
  const ir::Node* source = graph.producer(node.inputs[0]);
  return source != nullptr && source->op.Is<ops::DivOp>();
}

class Widener {
 public:
  Widener(ir::Graph& graph, const PassContext& context)
      : graph_(graph), context_(context) {
    for (const ir::NodeId id : graph.nodes()) {
      positions_.emplace(id, positions_.size());
    }
  }

  bool NeedsWidening(const ir::Node& node) const {
    bool has_narrow = false;
    for (size_t i = 0; i < node.inputs.size(); ++i)
      has_narrow |= IsToWiden(node, i);
    if (!has_narrow) return false;
    const ir::Target target = context_.target.For(graph_, node);
    const KernelSet* kernels =
        target.table.Kernels(node.op.def(), target.backend);
    return kernels != nullptr && !kernels->takes_narrow_floats;
  }

  bool IsNarrow(ValueId value) const {
    return value != kNoValue && graph_.fact(value).type.is_tensor() &&
           IsNarrowFloat(graph_.fact(value).type.element);
  }

  Status Widen(ir::NodeId id) {
    const ir::Node& node = graph_.node(id);
    ir::Builder builder(graph_, id);
    ValueIds inputs = node.inputs;
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (IsToWiden(node, i)) inputs[i] = Widened(inputs[i], builder);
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
  bool IsToWiden(const ir::Node& node, size_t position) const {
    return IsNarrow(node.inputs[position]) &&
           !SchemaAt(node.op.def().versions.back().inputs, position)
                ->stays_narrow;
  }

  void KeepUnrounded(ValueId narrow, ValueId wide) {
    widened_[narrow] = wide;
    unrounded_.insert(narrow);
  }

  ValueId Widened(ValueId narrow, Rewriter& rewriter) {
    if (const auto found = widened_.find(narrow); found != widened_.end())
      return found->second;
    const ValueId wide =
        rewriter.Emit(ops::CastOp{.to = ElementType::kFloat32}, {narrow});
    widened_[narrow] = wide;
    return wide;
  }

  // A node that compares, tests or counts could tell a number from its
  // rounding.
  bool GoesOnComputing(const ir::Node& node) const {
    return (!node.op.traits().discontinuous || IsFloorDivision(graph_, node)) &&
           std::ranges::all_of(node.outputs, [&](ValueId output) {
             return output == kNoValue || IsNarrow(output);
           });
  }

  // Whether all paths from the value meet in one node, with nothing on the way
  // rounded or returned. They then act as one operator with a single result.
  bool MayStayUnrounded(ValueId narrow) const {
    std::map<size_t, ir::NodeId> readers;  // By their position in the graph.
    const auto follow = [&](ValueId id) {
      if (id == kNoValue) return true;
      const ir::Value& value = graph_.value(id);
      for (const ir::NodeId user : value.users) {
        readers[positions_.at(user)] = user;
      }
      return !value.is_output;
    };
    if (!follow(narrow)) return false;
    for (int i = 0; i < kMostNodesOnPaths && !readers.empty(); ++i) {
      const ir::Node& node =
          graph_.node(readers.extract(readers.begin()).mapped());
      // A sole reader may take the rounded number, but not one of several.
      const bool is_sole = i == 0 && readers.empty();
      if (!GoesOnComputing(node) || !(is_sole || NeedsWidening(node)))
        return false;
      if (readers.empty()) return true;
      if (!std::ranges::all_of(node.outputs, follow)) return false;
    }
    return false;
  }

  ir::Graph& graph_;
  const PassContext& context_;
  // Of the nodes that were there before the pass.
  std::map<ir::NodeId, size_t> positions_;
  // The float32 that widened nodes read in the place of a narrow value.
  std::map<ValueId, ValueId> widened_;
  // The narrow values whose float32 has more bits than they do.
  std::set<ValueId> unrounded_;
};

}  // namespace

Status WidenNarrowFloats(ir::Graph& graph, const PassContext& context) {
  Widener widener(graph, context);
  return ForEachNode(graph, [&](ir::NodeId id) {
    return widener.NeedsWidening(graph.node(id)) ? widener.Widen(id)
                                                 : widener.PassOn(id);
  });
}

}  // namespace tenon::passes
