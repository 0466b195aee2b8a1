#include "frontend/passes/transpose_outlook.h"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <vector>

#include "frontend/passes/regrouping.h"
#include "ops/core/permutation.h"
#include "ops/linalg/mat_mul_op.h"
#include "ops/shape/shape_op.h"
#include "ops/tensor/transpose_op.h"

namespace tenon::passes {
namespace {

using enum Outlook::Fate;

// Each of these gives the outlook of a node's inputs, from that of its outputs.

Outlook BeforeTranspose(const ops::TransposeOp& op, const Outlook& after) {
  if (after.fate == kJoinsMatMul)
    return {.fate = kJoinsMatMul, .may_meet_transpose = true};
  const Shape perm(op.perm);
  const bool continues = after.fate == kMerges && after.order &&
                         after.order->size() == perm.size();
  return {.may_meet_transpose = true,
          .order = continues ? ops::Permuted(perm, *after.order) : perm};
}

Outlook BeforeView(const ir::Graph& graph, const ir::Node& node,
                   const Outlook& after) {
  if (after.fate != kMerges) return {.fate = after.fate};
  const auto regrouping = Regrouping::Of(graph, node);
  if (!regrouping) return {.fate = kStops};
  return {.order = after.order ? regrouping->InputOrder(*after.order)
                               : std::nullopt};
}

Outlook Before(const ir::Graph& graph, const ir::Node& node, Outlook after) {
  const auto count_inputs = [&](auto holds) {
    return std::ranges::count_if(node.inputs, [&](ValueId input) {
      return input != kNoValue && holds(graph.fact(input));
    });
  };
  if (const auto* transpose = node.op.As<ops::TransposeOp>())
    return BeforeTranspose(*transpose, after);
  if (node.op.behavior().view) return BeforeView(graph, node, after);
  if (node.op.Is<ops::ShapeOp>()) return {};
  if (node.op.Is<ops::MatMulOp>()) {
    const auto is_constant = [](const Fact& x) {
      return x.constant.has_value();
    };
    return {.fate = count_inputs(is_constant) > 0 ? kStops : kJoinsMatMul};
  }
  if (!LetsTransposesPass(node.op)) return {.fate = kStops};
  if (node.op.traits().reduces) after.fate = kMerges;
  // Attention's fusions expect no more than a factor between the two.
  const auto has_many = [](const Fact& x) { return x.size() != 1; };
  if (after.fate == kJoinsMatMul &&
      (!node.op.traits().elementwise || count_inputs(has_many) > 1))
    after.fate = kStops;
  return after;
}

}  // namespace

bool LetsTransposesPass(const Op& op) {
  const Traits& traits = op.traits();
  return traits.elementwise || traits.reduces || traits.permute != nullptr;
}

bool FollowsTranspose(const ir::Graph& graph, ValueId value) {
  // Depth first, since a Concat of many values would use up the budget at once.
  std::vector<ValueId> values = {value};
  for (int budget = 64; budget > 0 && !values.empty();) {
    const ir::Node* node = graph.producer(values.back());
    values.pop_back();
    if (node == nullptr) continue;
    if (node->op.Is<ops::TransposeOp>()) return true;
    --budget;
    if (LetsTransposesPass(node->op) || node->op.behavior().view)
      values.insert(values.end(), std::reverse_iterator(node->inputs.end()),
                    std::reverse_iterator(node->inputs.begin()));
  }
  return false;
}

std::map<ir::NodeId, Outlook> FindOutlooks(const ir::Graph& graph) {
  std::map<ir::NodeId, Outlook> before, after;
  for (const ir::NodeId id : graph.nodes() | std::views::reverse) {
    const ir::Node& node = graph.node(id);
    Outlook& outlook = after[id];
    for (const ValueId output : node.outputs) {
      if (output == kNoValue) continue;
      const ir::Value& value = graph.value(output);
      if (value.is_output) outlook.fate = kStops;
      for (const ir::NodeId user : value.users) {
        const Outlook& next = before.at(user);
        outlook.fate = std::min(outlook.fate, next.fate);
        outlook.may_meet_transpose |= next.may_meet_transpose;
        if (!outlook.order && next.order && value.fact.shape &&
            value.fact.rank() == next.order->size())
          outlook.order = next.order;
      }
    }
    before[id] = Before(graph, node, outlook);
  }
  return after;
}

}  // namespace tenon::passes
