#include "frontend/passes/inline_branches.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "frontend/passes/fold_constants.h"
#include "ops/control/if_op.h"

namespace tenon::passes {
namespace {

// Null unless the node is an If that can give way to one of its branches.
const ir::Subgraph* TakenBranch(const ir::Graph& graph, const ir::Node& node) {
  const auto* op = node.op.As<ops::IfOp>();
  if (op == nullptr) return nullptr;
  const std::optional<Tensor>& condition = graph.fact(node.inputs[0]).constant;
  if (!condition || condition->size() != 1) return nullptr;
  const Body taken =
      *condition->data<bool>() ? op->then_branch : op->else_branch;
  const ir::Subgraph& branch = node.bodies[taken.index];
  for (size_t i = 0; i < node.outputs.size(); ++i) {
    // The other branch may have made the output optional.
    if (branch.graph->fact(branch.graph->outputs()[i]).type !=
        graph.fact(node.outputs[i]).type) {
      return nullptr;
    }
  }
  return &branch;
}

// Copies the nodes of a body into another graph.
class Copier {
 public:
  Copier(const ir::Graph& source, ir::Graph& target)
      : source_(source),
        target_(target),
        copies_(source.value_count(), kNoValue) {}

  // `captures` are the target's values for the source's. Returns those for its
  // outputs.
  ValueIds Copy(std::span<const ValueId> captures,
                std::optional<ir::NodeId> before) {
    for (size_t i = 0; i < captures.size(); ++i) {
      copies_[static_cast<size_t>(source_.captures()[i])] = captures[i];
    }
    for (const ir::NodeId id : source_.nodes()) {
      const ir::Node& node = source_.node(id);
      ir::Node copy{node.origin, node.op, CopiesOf(node.inputs),
                    CopiesOf(node.outputs)};
      for (const ir::Subgraph& body : node.bodies) {
        const ValueIds captured = CopiesOf(body.captures);
        copy.bodies.push_back(
            {Clone(*body.graph), {captured.begin(), captured.end()}});
      }
      target_.AddNode(std::move(copy), before);
    }
    return CopiesOf(source_.outputs());
  }

 private:
  static std::unique_ptr<ir::Graph> Clone(const ir::Graph& body) {
    auto clone = body.NewBody();
    clone->set_has_shape_error(body.has_shape_error());
    Copier copier(body, *clone);
    for (const ValueId input : body.inputs()) {
      copier.copies_[static_cast<size_t>(input)] =
          clone->AddInput(body.fact(input), body.value(input).name);
    }
    for (const ValueId capture : body.captures()) {
      clone->AddCapture(body.fact(capture), body.value(capture).name);
    }
    for (const ValueId output : copier.Copy(clone->captures(), std::nullopt)) {
      clone->AddOutput(output);
    }
    return clone;
  }

  // A constant or a node's output is copied when it is first met.
  ValueIds CopiesOf(std::span<const ValueId> values) {
    ValueIds copies(values);
    for (ValueId& value : copies) {
      if (value == kNoValue) continue;
      ValueId& copy = copies_[static_cast<size_t>(value)];
      if (copy == kNoValue) {
        copy = target_.AddValue(source_.fact(value), source_.value(value).name);
      }
      value = copy;
    }
    return copies;
  }

  const ir::Graph& source_;
  ir::Graph& target_;
  std::vector<ValueId> copies_;
};

}  // namespace

Status InlineBranches(ir::Graph& graph, const PassContext& context) {
  // A branch may bring a constant that decides a later If, or an If of its own.
  std::vector<ir::NodeId> pending = graph.nodes();
  std::ranges::reverse(pending);
  for (bool inlined = false; !pending.empty();) {
    const ir::NodeId id = pending.back();
    pending.pop_back();
    if (inlined && graph.Has(id)) TENON_TRY(InferAndFold(graph, id, context));
    const ir::Subgraph* branch =
        graph.Has(id) ? TakenBranch(graph, graph.node(id)) : nullptr;
    if (branch == nullptr) continue;
    const ir::NodeId first_new = graph.next_node();
    const ValueIds results =
        Copier(*branch->graph, graph).Copy(branch->captures, id);
    TENON_TRY(ir::Builder(graph, id).Replace(results));
    const std::vector<ir::NodeId> added = graph.NodesFrom(first_new);
    pending.insert(pending.end(), added.rbegin(), added.rend());
    inlined = true;
  }
  return Ok();
}

}  // namespace tenon::passes
