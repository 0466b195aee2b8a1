#include "frontend/passes/copy_body.h"

#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace tenon::passes {
namespace {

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

 private:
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

std::unique_ptr<ir::Graph> CopyOfBody(const ir::Graph& body) {
  return Copier::Clone(body);
}

ValueIds CopyBodyInto(const ir::Subgraph& body, ir::Graph& graph,
                      ir::NodeId before) {
  return Copier(*body.graph, graph).Copy(body.captures, before);
}

}  // namespace tenon::passes
