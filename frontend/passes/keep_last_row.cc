#include "frontend/passes/keep_last_row.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <ranges>
#include <vector>

#include "frontend/ir/inference.h"
#include "frontend/passes/fold_constants.h"
#include "ops/contrib/mat_mul_bnb4_op.h"
#include "ops/contrib/mat_mul_nbits_op.h"
#include "ops/contrib/moe_op.h"
#include "ops/contrib/qmoe_op.h"
#include "ops/control/if_op.h"
#include "ops/fused/linear_op.h"
#include "ops/fused/permuted_mat_mul_op.h"
#include "ops/linalg/mat_mul_op.h"
#include "ops/norm/layer_normalization_op.h"
#include "ops/norm/rms_normalization_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/tensor/gather_op.h"
#include "ops/tensor/slice_op.h"
#include "ops/tensor/split_op.h"

namespace tenon::passes {
namespace {

bool HasRows(const Fact& fact) {
  return fact.type.is_tensor() && fact.shape && fact.rank() >= 2;
}

bool ListsOnlyLastAxis(const ir::Graph& graph, ValueId axes, size_t rank) {
  if (axes == kNoValue) return false;
  const std::optional<Dims> listed = graph.fact(axes).Integers();
  return listed == Dims{-1} || listed == Dims{static_cast<int64_t>(rank) - 1};
}

// Whether a row of each output follows from that row of the first input.
bool MapsRowsOfFirstInput(const ir::Graph& graph, const ir::Node& node) {
  const Op& op = node.op;
  const Fact &x = graph.fact(node.inputs[0]), &y = graph.fact(node.outputs[0]);
  if (!HasRows(x)) return false;
  if (op.behavior().view)
    return x.dims().back().is_number() && x.dims().back() == y.dims().back();
  if (x.rank() != y.rank()) return false;
  if (op.traits().reduces)
    return ListsOnlyLastAxis(graph, node.input(1), x.rank());
  if (op.Is<ops::SliceOp>()) {
    const ValueId axes = InputIds<ops::SliceOp>::Of(node.inputs).axes;
    return ListsOnlyLastAxis(graph, axes, x.rank());
  }
  if (const auto* split = op.As<ops::SplitOp>())
    return split->axis.In(x.rank()) == x.rank() - 1;
  if (const auto* product = op.As<ops::PermutedMatMulOp>()) {
    return std::ranges::is_sorted(product->perm_a) &&
           std::ranges::is_sorted(product->perm_y) &&
           product->perm_b.size() == 2;
  }
  if (op.Is<ops::MatMulOp>()) {
    const Fact& weights = graph.fact(node.inputs[1]);
    return weights.shape && weights.rank() == 2;
  }
  return op.Is<ops::MatMulNBitsOp>() || op.Is<ops::MatMulBnb4Op>();
}

bool NormalizesRows(const Op& op, size_t rank) {
  if (const auto* norm = op.As<ops::RMSNormalizationOp>())
    return norm->axis.In(rank) == rank - 1;
  const auto* norm = op.As<ops::LayerNormalizationOp>();
  return norm != nullptr && norm->axis.In(rank) == rank - 1;
}

// The inputs that have a row for each of the outputs'. The others are weights.
ValueIds RowInputs(const ir::Graph& graph, const ir::Node& node) {
  if (node.op.Is<ops::LinearOp>()) {
    const auto in = InputIds<ops::LinearOp>::Of(node.inputs);
    if (in.x_more.empty()) return {in.x, in.residual, in.x_scale};
  } else if (node.op.Is<ops::MoEOp>()) {
    const auto in = InputIds<ops::MoEOp>::Of(node.inputs);
    return {in.input, in.router_probs};
  } else if (node.op.Is<ops::QMoEOp>()) {
    const auto in = InputIds<ops::QMoEOp>::Of(node.inputs);
    return {in.input, in.router_probs, in.router_weights};
  } else if (MapsRowsOfFirstInput(graph, node)) {
    return {node.inputs[0]};
  }
  return {};
}

// For each input, whether its last row is all that the last row of the outputs
// needs. Empty if the node mixes rows.
std::vector<bool> InputsReadByRow(const ir::Graph& graph,
                                  const ir::Node& node) {
  const auto has_rank = [&](ValueId value) {
    return value == kNoValue || graph.fact(value).shape;
  };
  if (node.inputs.empty() || node.outputs[0] == kNoValue ||
      !HasRows(graph.fact(node.outputs[0])) ||
      !std::ranges::all_of(node.inputs, has_rank))
    return {};
  std::vector<bool> by_row(node.inputs.size());
  if (node.op.traits().elementwise ||
      NormalizesRows(node.op, graph.fact(node.outputs[0]).rank())) {
    by_row.flip();
    return by_row;
  }
  const ValueIds data = RowInputs(graph, node);
  if (data.empty()) return {};
  for (size_t i = 0; i < by_row.size(); ++i)
    by_row[i] = std::ranges::count(data, node.inputs[i]) > 0;
  // A square matrix may be multiplied by itself.
  if (by_row.size() > 1 && node.inputs[0] == node.inputs[1]) return {};
  return by_row;
}

class RowCutter {
 public:
  RowCutter(ir::Graph& graph, ValueId result)
      : graph_(graph),
        result_(result),
        builder_(graph, graph.producer(result)->origin) {}

  // Builds the last row at the end of the graph, beside the nodes that are
  // there.
  Result<ValueId> Build() {
    const std::vector<ir::NodeId> nodes = graph_.nodes();
    for (const ir::NodeId id : std::views::reverse(nodes)) {
      if (!IsNeededOnlyByRow(graph_.node(id))) continue;
      const std::vector<bool> by_row = InputsReadByRow(graph_, graph_.node(id));
      if (!by_row.empty()) cut_nodes_[id] = by_row;
    }
    for (const ir::NodeId id : nodes) {
      if (cut_nodes_.contains(id)) EmitForLastRow(id);
    }
    const ValueId row = LastRow(result_);
    TENON_TRY(builder_.status());
    return row;
  }

 private:
  bool IsReadOnlyByRow(ValueId value, ir::NodeId user) const {
    const auto found = cut_nodes_.find(user);
    if (found == cut_nodes_.end()) return false;
    const ValueIds& inputs = graph_.node(user).inputs;
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (inputs[i] == value && !found->second[i]) return false;
    }
    return true;
  }

  bool IsNeededOnlyByRow(const ir::Node& node) const {
    return std::ranges::all_of(node.outputs, [&](ValueId output) {
      if (output == kNoValue) return true;
      const ir::Value& value = graph_.value(output);
      return !value.is_output &&
             std::ranges::all_of(value.users, [&](ir::NodeId user) {
               return IsReadOnlyByRow(output, user);
             });
    });
  }

  ValueId LastRow(ValueId value) {
    if (value == kNoValue || !HasRows(graph_.fact(value))) return value;
    const auto [entry, is_new] = rows_.try_emplace(value, value);
    const Dims& dims = graph_.fact(value).dims();
    for (int64_t axis = 0; is_new && axis + 1 < std::ssize(dims); ++axis) {
      if (dims[axis] == 1) continue;
      entry->second = builder_.Emit(ops::GatherOp{.axis = axis},
                                    {entry->second, builder_.Integers({-1})});
    }
    return entry->second;
  }

  void EmitForLastRow(ir::NodeId id) {
    const ir::Node& node = graph_.node(id);
    builder_.set_origin(node.origin);
    ValueIds inputs = node.inputs;
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (cut_nodes_[id][i]) inputs[i] = LastRow(inputs[i]);
    }
    if (node.op.behavior().view) {
      std::vector<int64_t> target(graph_.fact(node.outputs[0]).rank(), 1);
      target.back() = -1;
      rows_[node.outputs[0]] = builder_.Emit(
          ops::ReshapeOp{}, {inputs[0], builder_.Integers(target)});
      return;
    }
    SmallVector<bool> wanted;
    for (const ValueId output : node.outputs)
      wanted.push_back(output != kNoValue);
    const ValueIds results = builder_.Emit(node.op, inputs, wanted);
    for (size_t i = 0; i < node.outputs.size(); ++i)
      rows_[node.outputs[i]] = results[i];
  }

  ir::Graph& graph_;
  const ValueId result_;
  ir::Builder builder_;
  std::map<ir::NodeId, std::vector<bool>> cut_nodes_;
  std::map<ValueId, ValueId> rows_;
};

Status KeepLastRowOfBranches(ir::Graph& graph, ValueId result,
                             const PassContext& context) {
  const ir::Node& node = *graph.producer(result);
  const size_t output =
      std::ranges::find(node.outputs, result) - node.outputs.begin();
  for (const ir::Subgraph& branch : node.bodies) {
    if (!branch.graph->has_shape_error())
      TENON_TRY(KeepLastRow(*branch.graph, output, context));
  }
  return ir::InferNode(graph, node);
}

}  // namespace

Status KeepLastRow(ir::Graph& graph, size_t output,
                   const PassContext& context) {
  const ValueId result = graph.outputs()[output];
  const ir::Value& value = graph.value(result);
  if (!value.producer || !value.users.empty() ||
      std::ranges::count(graph.outputs(), result) > 1)
    return Ok();
  const ir::NodeId producer = *value.producer;
  if (graph.node(producer).op.Is<ops::IfOp>())
    return KeepLastRowOfBranches(graph, result, context);

  // A stand-in holds the output's place while new nodes read the old value.
  const ValueId stand_in = graph.AddValue({});
  graph.ReplaceUses(result, stand_in);
  const ir::NodeId first_new = graph.next_node();
  TENON_ASSIGN(const ValueId row, RowCutter(graph, result).Build());
  graph.ReplaceUses(stand_in, row);
  graph.EraseIfUnused(producer);
  return FoldNodesFrom(graph, first_new, context);
}

}  // namespace tenon::passes
