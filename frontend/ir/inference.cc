#include "frontend/ir/inference.h"

#include <utility>

namespace tenon::ir {
namespace {

template <typename T>
Tensor TensorOf(const Shape& shape, const Shape& elements) {
  return Tensor::Of(shape, std::vector<T>(elements.begin(), elements.end()));
}

// Follows what is known of the contents into a node's first output.
void InferContents(const Node& node, const Inference& inference) {
  Fact* output = inference.outputs[0];
  if (output == nullptr || !output->type.is_tensor() || !output->shape) return;
  const std::optional<Shape> shape = ToNumbers(output->dims());
  if (!shape) return;

  if (node.op.behavior().view) {
    const Fact& input = *inference.inputs[0];
    // Axes that only a run gives may leave a rank that no run can reach.
    if (Conflict(input.size(), Product(*shape))) return;
    if (input.constant) output->constant = input.constant->Reshaped(*shape);
    output->elements = input.elements;
    return;
  }

  const ElementType type = output->type.element;
  const bool is_followed = type == ElementType::kInt64 ||
                           type == ElementType::kInt32 ||
                           type == ElementType::kBool;
  if (node.op.def().elements == nullptr || !is_followed ||
      Product(*shape) > kMostSymbolicElements) {
    return;
  }
  output->elements = node.op.def().elements(node.op.fields().get(), inference);
  if (!output->elements) return;
  if (const std::optional<Shape> numbers = ToNumbers(*output->elements)) {
    output->elements.reset();
    output->constant =
        type == ElementType::kInt64   ? TensorOf<int64_t>(*shape, *numbers)
        : type == ElementType::kInt32 ? TensorOf<int32_t>(*shape, *numbers)
                                      : TensorOf<bool>(*shape, *numbers);
  }
}

// With `types_only`, the relation is told nothing of the inputs' shapes.
Status Relate(Graph& graph, const Node& node, BodyRelation infer_body,
              bool types_only) {
  std::vector<Fact> types(types_only ? node.inputs.size() : 0);
  SmallVector<const Fact*> inputs(node.inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (node.inputs[i] == kNoValue) continue;
    inputs[i] = &graph.fact(node.inputs[i]);
    if (types_only) inputs[i] = &(types[i] = {inputs[i]->type});
  }
  std::vector<Fact> facts(node.outputs.size());
  SmallVector<Fact*> outputs(node.outputs.size());
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (node.outputs[i] != kNoValue) outputs[i] = &facts[i];
  }

  const Inference inference{inputs, outputs, infer_body};
  TENON_TRY(node.op.behavior().relation(node.op.fields().get(), inference));
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i] == nullptr) continue;
    if (!facts[i].type.known()) {
      return Internal("the relation gave output ", i, " no type");
    }
    if (facts[i].shape)
      TENON_TRY(CheckRankLimit(facts[i].rank(), graph.limits()));
    TENON_TRY(CheckSize(facts[i]));
  }
  InferContents(node, inference);
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i] != nullptr) {
      graph.SetFact(node.outputs[i], std::move(facts[i]));
    }
  }
  return Ok();
}

}  // namespace

Status CheckSize(const Fact& fact) {
  if (!fact.shape) return Ok();
  Shape least;
  for (const Dim dim : fact.dims()) {
    least.push_back(dim.is_number() ? dim.number() : 1);
  }
  return CheckedBytes(fact.type.element, least).status();
}

Status InferNode(Graph& graph, const Node& node, BodyRelation infer_body) {
  Status status = Relate(graph, node, infer_body, /*types_only=*/false);
  if (status.ok() || !graph.is_body()) return status;
  graph.set_has_shape_error(true);
  return Relate(graph, node, infer_body, /*types_only=*/true);
}

Status InferNode(Graph& graph, const Node& node, int depth) {
  return InferNode(graph, node, [&](Body body, std::span<const Fact> inputs) {
    return InferBody(graph, node.bodies[body.index], inputs, depth + 1);
  });
}

Result<std::vector<Fact>> InferBody(const Graph& outer, const Subgraph& body,
                                    std::span<const Fact> inputs, int depth) {
  Graph& graph = *body.graph;
  if (depth > kDeepestInference) return OutputFacts(graph);
  graph.set_has_shape_error(false);
  for (size_t i = 0; i < inputs.size(); ++i) {
    const ValueId input = graph.inputs()[i];
    graph.SetFact(input, {graph.fact(input).type, inputs[i].shape});
  }
  for (size_t i = 0; i < body.captures.size(); ++i) {
    graph.SetFact(graph.captures()[i], outer.fact(body.captures[i]));
  }
  for (const NodeId id : graph.nodes()) {
    TENON_TRY(
        InferNode(graph, graph.node(id), depth).At(graph.node(id).origin));
  }
  return OutputFacts(graph);
}

std::vector<Fact> OutputFacts(const Graph& graph) {
  std::vector<Fact> facts;
  facts.reserve(graph.outputs().size());
  for (const ValueId output : graph.outputs()) {
    facts.push_back(graph.fact(output));
  }
  return facts;
}

}  // namespace tenon::ir
