#include "frontend/passes/row_cutter.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <ranges>

#include "ops/contrib/mat_mul_bnb4_op.h"
#include "ops/contrib/mat_mul_nbits_op.h"
#include "ops/contrib/moe_op.h"
#include "ops/contrib/qmoe_op.h"
#include "ops/fused/linear_op.h"
#include "ops/fused/permuted_mat_mul_op.h"
#include "ops/linalg/mat_mul_op.h"
#include "ops/norm/layer_normalization_op.h"
#include "ops/norm/rms_normalization_op.h"
#include "ops/shape/reshape_op.h"
#include "ops/tensor/slice_op.h"
#include "ops/tensor/split_op.h"

namespace tenon::passes {
namespace {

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

// For each input, whether a row of the outputs needs only that row of it. Empty
// if the node mixes rows.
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
  for (size_t i = 0; i < by_row.size(); ++i) {
    const ValueId input = node.inputs[i];
    const auto uses_by_row = std::ranges::count(data, input);
    by_row[i] = uses_by_row > 0;
    // A square matrix may serve as the weights too.
    if (by_row[i] && input != kNoValue &&
        std::ranges::count(node.inputs, input) > uses_by_row)
      return {};
  }
  return by_row;
}

// The node on inputs that are cut.
ValueIds EmitAgain(const ir::Node& node, const ValueIds& inputs,
                   Rewriter& rewriter) {
  if (node.op.behavior().view) {
    std::vector<int64_t> target(rewriter.fact(node.outputs[0]).rank(), 1);
    target.back() = -1;
    return {rewriter.Emit(ops::ReshapeOp{},
                          {inputs[0], rewriter.Integers(target)})};
  }
  SmallVector<bool> wanted;
  for (const ValueId output : node.outputs)
    wanted.push_back(output != kNoValue);
  return rewriter.Emit(node.op, inputs, wanted);
}

}  // namespace

bool HasRows(const Fact& fact) {
  return fact.type.is_tensor() && fact.shape && fact.rank() >= 2;
}

RowCutter::RowCutter(const ir::Graph& graph, ValueId result, Filter passes)
    : graph_(graph), result_(result) {
  // A node comes up again for each of its readers, until the last lets it in.
  for (ValueIds pending = {result}; !pending.empty();) {
    const std::optional<ir::NodeId> id = graph.value(pending.back()).producer;
    pending.pop_back();
    if (!id || by_row_.contains(*id)) continue;
    const ir::Node& node = graph.node(*id);
    if (!IsNeededOnlyByRow(node)) continue;
    const std::vector<bool> by_row = InputsReadByRow(graph, node);
    ValueIds inputs;
    for (size_t i = 0; i < by_row.size(); ++i) {
      if (by_row[i] && node.inputs[i] != kNoValue)
        inputs.push_back(node.inputs[i]);
    }
    const auto lets_pass = [&](ValueId input) { return passes(node, input); };
    if (inputs.empty() || !std::ranges::all_of(inputs, lets_pass)) continue;
    nodes_.push_back(*id);
    by_row_[*id] = by_row;
    pending.append(inputs);
  }
}

bool RowCutter::IsReadOnlyByRow(ValueId value, ir::NodeId user) const {
  const auto found = by_row_.find(user);
  if (found == by_row_.end()) return false;
  const ValueIds& inputs = graph_.node(user).inputs;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i] == value && !found->second[i]) return false;
  }
  return true;
}

bool RowCutter::IsNeededOnlyByRow(const ir::Node& node) const {
  return std::ranges::all_of(node.outputs, [&](ValueId output) {
    if (output == kNoValue || output == result_) return true;
    const ir::Value& value = graph_.value(output);
    return !value.is_output &&
           std::ranges::all_of(value.users, [&](ir::NodeId user) {
             return IsReadOnlyByRow(output, user);
           });
  });
}

ValueId RowCutter::Emit(ir::Builder& builder,
                        FunctionRef<ValueId(ValueId)> cut) const {
  std::map<ValueId, ValueId> rows;
  const auto rows_of = [&](ValueId value) {
    if (value == kNoValue || !HasRows(graph_.fact(value))) return value;
    if (!rows.contains(value)) rows[value] = cut(value);
    return rows[value];
  };
  for (const ir::NodeId id : std::views::reverse(nodes_)) {
    const ir::Node& node = graph_.node(id);
    ValueIds inputs = node.inputs;
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (by_row_.at(id)[i]) inputs[i] = rows_of(inputs[i]);
    }
    builder.set_origin(node.origin);
    const ValueIds results = EmitAgain(node, inputs, builder);
    for (size_t i = 0; i < node.outputs.size(); ++i)
      rows[node.outputs[i]] = results[i];
  }
  return rows_of(result_);
}

}  // namespace tenon::passes
