#include "frontend/passes/fork_dense_layers.h"

#include <optional>
#include <set>
#include <vector>
#include "frontend/ir/builder.h"
#include "frontend/passes/dense_layer.h"
#include "frontend/passes/fold_constants.h"
#include "frontend/passes/rewrite.h"
#include "ops/fused/forked_linear_op.h"
#include "ops/fused/linear_op.h"
#include "ops/tensor/split_op.h"

namespace tenon::passes {
namespace {

constexpr size_t kMostForks = 3;

ValueIds EmitForked(const DenseLayer& like, ValueIds weights,
                    const ValueIds& biases, ir::Builder& builder) {
  const SmallVector<bool> wanted(weights.size(), true);
  weights.resize(kMostForks, kNoValue);
  weights.insert(0, like.x);
  weights.append(biases);
  return builder.Emit(like.As<ops::ForkedLinearOp>(), weights, wanted);
}

// One with weights of its own, that can move up to where its input is made.
std::optional<DenseLayer> PlainLinear(const ir::Graph& graph, ir::NodeId id,
                                      const Rewriter& rewriter) {
  if (!graph.node(id).op.Is<ops::LinearOp>()) return std::nullopt;
  std::optional<DenseLayer> layer = DenseLayer::Of(graph.node(id), rewriter);
  if (!layer || layer->is_activated() || layer->residual != kNoValue ||
      !graph.value(layer->weights).is_constant() ||
      graph.value(layer->weights).users.size() > 1 ||
      (layer->bias != kNoValue && !graph.value(layer->bias).is_constant()))
    return std::nullopt;
  return layer;
}

// `later` has the nodes after `id`, whose place the fork takes.
Result<bool> ForkSiblings(ir::Graph& graph, ir::NodeId id,
                          const std::set<ir::NodeId>& later,
                          const PassContext& context) {
  ir::Builder builder(graph, id);
  const std::optional<DenseLayer> first = PlainLinear(graph, id, builder);
  // Among more users than a model's layers, the search would take too long.
  constexpr size_t kMostUsers = 256;
  if (!first || graph.value(first->x).users.size() > kMostUsers) return false;
  std::vector<ir::NodeId> nodes = {id};
  ValueIds weights = {first->weights}, biases = {first->bias};
  for (const ir::NodeId user : graph.value(first->x).users) {
    if (!later.contains(user) || nodes.size() == kMostForks) continue;
    const std::optional<DenseLayer> layer = PlainLinear(graph, user, builder);
    if (!layer || layer->x != first->x ||
        layer->is_transposed() != first->is_transposed())
      continue;
    nodes.push_back(user);
    weights.push_back(layer->weights);
    biases.push_back(layer->bias);
  }
  if (nodes.size() == 1) return false;
  const ir::NodeId first_new = graph.next_node();
  const ValueIds results = EmitForked(*first, weights, biases, builder);
  TENON_TRY(builder.status());
  if (!KeepIfRunnable(graph, first_new, context)) return false;
  for (size_t i = 0; i < nodes.size(); ++i)
    TENON_TRY(ir::Builder(graph, nodes[i]).Replace({results[i]}));
  return true;
}

Result<bool> ForkSplit(ir::Graph& graph, ir::NodeId id,
                       const PassContext& context) {
  const ir::Node& split = graph.node(id);
  const ir::Value& whole = graph.value(split.inputs[0]);
  const size_t count = split.outputs.size();
  if (!whole.producer || whole.users.size() > 1 || whole.is_output ||
      count < 2 || count > kMostForks)
    return false;
  ir::Builder builder(graph, id);
  const std::optional<DenseLayer> layer =
      DenseLayer::Of(graph.node(*whole.producer), builder);
  if (!layer || layer->residual != kNoValue || graph.fact(layer->x).constant ||
      split.op.As<ops::SplitOp>()->axis.In(whole.fact.rank()) + 1 !=
          whole.fact.rank() ||
      (split.input(1) != kNoValue && !graph.fact(split.inputs[1]).constant))
    return false;
  std::vector<int64_t> widths;
  for (const ValueId output : split.outputs) {
    const std::optional<Dims>& shape = graph.fact(output).shape;
    if (!shape || !shape->back().is_number() || shape->back() == 0)
      return false;
    widths.push_back(shape->back().number());
  }
  builder.set_origin(graph.node(*whole.producer).origin);
  const auto cut = [&](ValueId value, int64_t axis) {
    return value == kNoValue ? ValueIds()
                             : builder.Emit(ops::SplitOp{axis},
                                            {value, builder.Integers(widths)},
                                            SmallVector<bool>(count, true));
  };
  const ir::NodeId first_new = graph.next_node();
  const ValueIds weights =
      cut(layer->Weights(builder), layer->is_transposed() ? 0 : 1);
  const ValueIds results =
      EmitForked(*layer, weights, cut(layer->bias, 0), builder);
  TENON_TRY(builder.status());
  if (!KeepIfRunnable(graph, first_new, context)) return false;
  TENON_TRY(FoldNodesFrom(graph, first_new, context));
  // Folding has its limits, and the kernel takes only constants.
  if (!graph.value(graph.producer(results[0])->inputs[1]).is_constant()) {
    graph.EraseIfUnused(*graph.value(results[0]).producer);
    return false;
  }
  TENON_TRY(builder.Replace(results));
  return true;
}

}  // namespace

Status ForkDenseLayers(ir::Graph& graph, const PassContext& context) {
  const std::vector<ir::NodeId> order = graph.nodes();
  std::set<ir::NodeId> later(order.begin(), order.end());
  int64_t& splits = context.ledger.rewrites[{__FILE_NAME__, 0, 2}];
  int64_t& siblings = context.ledger.rewrites[{__FILE_NAME__, 1, 2}];
  for (const ir::NodeId id : order) {
    later.erase(id);
    if (!graph.Has(id)) continue;
    const bool is_split = graph.node(id).op.Is<ops::SplitOp>();
    TENON_ASSIGN(const bool forked,
                 is_split ? ForkSplit(graph, id, context)
                          : ForkSiblings(graph, id, later, context));
    (is_split ? splits : siblings) += forked;
  }
  return Ok();
}

}  // namespace tenon::passes
