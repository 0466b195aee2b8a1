#include "frontend/passes/join_sibling_layers.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "frontend/passes/dense_layer.h"
#include "frontend/passes/rewrite.h"
#include "ops/fused/linear_branch.h"
#include "ops/fused/linear_op.h"

namespace tenon::passes {
namespace {

// One that can move up to where its input is made.
std::optional<DenseLayer> PlainLinear(const ir::Graph& graph, ir::NodeId id,
                                      const Rewriter& rewriter) {
  if (!graph.node(id).op.Is<ops::LinearOp>()) return std::nullopt;
  std::optional<DenseLayer> layer = DenseLayer::Of(graph.node(id), rewriter);
  const auto is_at_hand = [&](const ValueId* operand) {
    return *operand == kNoValue || graph.value(*operand).is_constant();
  };
  if (!layer || layer->is_activated() || layer->in.residual != kNoValue ||
      !std::ranges::all_of(ops::BranchesOf(layer->in)[0].all(), is_at_hand))
    return std::nullopt;
  return layer;
}

// As Q, K and V are, also where eight heads share their keys.
bool AreAlikeInSize(const ir::Graph& graph, const DenseLayer& a,
                    const DenseLayer& b) {
  constexpr int64_t kMostRatio = 8;
  const int64_t first = graph.fact(a.in.w).size().number(),
                second = graph.fact(b.in.w).size().number();
  return std::max(first, second) <= kMostRatio * std::min(first, second);
}

// For each value, a bit for each output that needs it. Past 64, outputs share
// bits. A body always gives all of its outputs.
std::vector<uint64_t> OutputsThatNeed(const ir::Graph& graph,
                                      const std::vector<ir::NodeId>& order) {
  std::vector<uint64_t> bits(graph.value_count());
  const auto of = [&](ValueId id) -> uint64_t& {
    return bits[static_cast<size_t>(id)];
  };
  for (size_t i = 0; i < graph.outputs().size(); ++i)
    of(graph.outputs()[i]) |= uint64_t{1} << (graph.is_body() ? 0 : i % 64);
  for (size_t i = order.size(); i-- > 0;) {
    const ir::Node& node = graph.node(order[i]);
    for (const ValueId output : node.outputs) {
      if (output != kNoValue)
        ForEachUse(node, [&](ValueId input) { of(input) |= of(output); });
    }
  }
  return bits;
}

}  // namespace

Status JoinSiblingLayers(ir::Graph& graph, const PassContext& context) {
  const std::vector<ir::NodeId> order = graph.nodes();
  // The nodes after the one that is visited, whose place the joined one takes.
  std::set<ir::NodeId> later(order.begin(), order.end());
  const std::vector<uint64_t> needs = OutputsThatNeed(graph, order);
  const auto share_an_output = [&](ir::NodeId a, ir::NodeId b) {
    const auto of = [&](ir::NodeId id) {
      return needs[static_cast<size_t>(graph.node(id).outputs[0])];
    };
    return (of(a) & of(b)) != 0;
  };
  return RewriteNodes(graph, context, [&](ir::NodeId id, ir::Builder& builder) {
    later.erase(id);
    std::optional<DenseLayer> joined = PlainLinear(graph, id, builder);
    // Among more users than a model's layers, the search would take too long.
    constexpr size_t kMostUsers = 256;
    if (!joined || graph.value(joined->in.x).users.size() > kMostUsers)
      return Replacement();
    ValueIds replaced = {graph.node(id).outputs[0]};
    for (const ir::NodeId user : graph.value(joined->in.x).users) {
      if (!later.contains(user) || replaced.size() == ops::kMostBranches)
        continue;
      const std::optional<DenseLayer> sibling =
          PlainLinear(graph, user, builder);
      // A node may use the value twice.
      if (!sibling || !joined->CanJoin(*sibling, builder) ||
          replaced.back() == graph.node(user).outputs[0])
        continue;
      // A run that asks for a small head must not pay for a large one.
      if (!share_an_output(id, user) &&
          !AreAlikeInSize(graph, *joined, *sibling))
        continue;
      joined->Join(*sibling);
      replaced.push_back(graph.node(user).outputs[0]);
    }
    if (replaced.size() == 1 || !joined->Suits(context.target, builder))
      return Replacement();
    return Replacement{joined->Emit(builder), replaced};
  });
}

}  // namespace tenon::passes
