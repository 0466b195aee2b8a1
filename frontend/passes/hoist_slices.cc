#include "frontend/passes/hoist_slices.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "frontend/passes/rewrite.h"
#include "frontend/passes/row_cutter.h"
#include "ops/shape/squeeze_op.h"
#include "ops/shape/unsqueeze_op.h"
#include "ops/tensor/gather_op.h"
#include "ops/tensor/slice_op.h"

namespace tenon::passes {
namespace {

// What an axis of unknown extent is taken to have.
constexpr int64_t kLikelyRows = 128;

// What a node takes of its first input.
struct Cut {
  // From the back, so that it names one axis of all values that broadcast.
  int64_t axis;
  int64_t most_rows;
};

std::optional<int64_t> OneInteger(const ir::Graph& graph, ValueId value) {
  if (value == kNoValue) return std::nullopt;
  const std::optional<Shape> numbers = KnownIntegers(graph.fact(value));
  if (!numbers || numbers->size() != 1) return std::nullopt;
  return (*numbers)[0];
}

std::optional<Cut> CutOfSlice(const ir::Graph& graph, const ir::Node& node) {
  const auto in = InputIds<ops::SliceOp>::Of(node.inputs);
  const auto axis = OneInteger(graph, in.axes);
  const auto start = OneInteger(graph, in.starts);
  const auto end = OneInteger(graph, in.ends);
  if (!axis || !start || !end || *start == INT64_MIN ||
      (in.steps != kNoValue && OneInteger(graph, in.steps) != 1))
    return std::nullopt;
  const int64_t rank = std::ssize(graph.fact(in.data).dims());
  const Dim kept = graph.fact(node.outputs[0]).dims()[(*axis + rank) % rank];
  const int64_t most = kept.is_number() ? kept.number()
                       : *start < 0     ? -*start
                       : *end >= 0      ? *end - *start
                                        : INT64_MAX;
  return Cut{*axis < 0 ? *axis : *axis - rank, most};
}

std::optional<Cut> CutOf(const ir::Graph& graph, const ir::Node& node) {
  const auto* gather = node.op.As<ops::GatherOp>();
  if ((gather == nullptr && !node.op.Is<ops::SliceOp>()) ||
      !HasRows(graph.fact(node.inputs[0])) ||
      !graph.fact(node.outputs[0]).shape)
    return std::nullopt;
  if (gather == nullptr) return CutOfSlice(graph, node);
  const Fact& indices = graph.fact(node.inputs[1]);
  if (!indices.shape || indices.rank() > 1) return std::nullopt;
  const Dim count = Product(indices.dims());
  if (!count.is_number()) return std::nullopt;
  const size_t rank = graph.fact(node.inputs[0]).rank();
  return Cut{static_cast<int64_t>(gather->axis.In(rank) - rank),
             count.number()};
}

// 1 for an axis that it lacks.
Dim ExtentOf(const Fact& fact, int64_t axis) {
  return std::ssize(fact.dims()) + axis < 0 ? 1 : fact.dims().end()[axis];
}

// The node's rows of another value, which keeps its rank.
ValueId EmitCut(const ir::Node& node, int64_t axis, ValueId value,
                Rewriter& rewriter) {
  if (node.op.Is<ops::SliceOp>()) {
    auto in = InputIds<ops::SliceOp>::Of(node.inputs);
    const bool is_narrow =
        rewriter.fact(in.axes).type.element == ElementType::kInt32;
    in.data = value;
    in.axes = is_narrow ? rewriter.Constant(Tensor::Vector(
                              std::vector{static_cast<int32_t>(axis)}))
                        : rewriter.Integers({axis});
    return rewriter.Emit(node.op, in);
  }
  ValueId indices = node.inputs[1];
  if (rewriter.fact(indices).rank() == 0) {
    indices =
        rewriter.Emit(ops::UnsqueezeOp{}, {indices, rewriter.Integers({0})});
  }
  return rewriter.Emit(ops::GatherOp{.axis = axis}, {value, indices});
}

ValueId Hoist(const ir::Graph& graph, const ir::Node& node,
              ir::Builder& builder) {
  const std::optional<Cut> cut = CutOf(graph, node);
  if (!cut || cut->axis == -1) return kNoValue;
  const ir::Value& data = graph.value(node.inputs[0]);
  const Dim extent = ExtentOf(data.fact, cut->axis);
  const int64_t rows = extent.is_number() ? extent.number() : kLikelyRows;
  if (data.is_output || data.users.size() > 1 || extent == Dim::Unknown() ||
      cut->most_rows > rows / 2 || rows < 2)
    return kNoValue;

  // Extents must be known to agree, or the cut would hide that they do not.
  const auto passes = [&](const ir::Node& layer, ValueId input) {
    const Fact& fact = graph.fact(input);
    const Dim own = ExtentOf(fact, cut->axis);
    return !layer.op.behavior().view && (own == 1 || own == extent) &&
           ExtentOf(graph.fact(layer.outputs[0]), cut->axis) == extent &&
           (layer.op.traits().elementwise || !HasRows(fact) ||
            fact.rank() == graph.fact(layer.outputs[0]).rank());
  };
  const RowCutter cutter(graph, node.inputs[0], passes);
  // Elementwise work alone does not repay a copy of each input.
  if (std::ranges::all_of(cutter.nodes(), [&](ir::NodeId id) {
        return graph.node(id).op.traits().elementwise;
      }))
    return kNoValue;
  const ValueId result = cutter.Emit(builder, [&](ValueId value) {
    if (ExtentOf(graph.fact(value), cut->axis) == 1) return value;
    builder.set_origin(node.origin);
    return EmitCut(node, cut->axis, value, builder);
  });
  if (graph.fact(node.outputs[0]).rank() == data.fact.rank()) return result;
  return builder.Emit(ops::SqueezeOp{},
                      {result, builder.Integers({cut->axis})});
}

}  // namespace

Status HoistSlices(ir::Graph& graph, const PassContext& context) {
  return RewriteNodes(graph, context, [&](ir::NodeId id, ir::Builder& builder) {
    return Replacement{{Hoist(graph, graph.node(id), builder)}};
  });
}

}  // namespace tenon::passes
