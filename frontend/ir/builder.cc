#include "frontend/ir/builder.h"

#include <algorithm>
#include <utility>

#include "frontend/ir/inference.h"
#include "frontend/ir/migration.h"

namespace tenon::ir {
namespace {

bool TakesBodies(const VersionSchema& version) {
  return std::ranges::find(version.attributes, AttributeKind::kGraph,
                           &AttributeSchema::kind) != version.attributes.end();
}

// An op class refers to its required operands, so they must all be there.
Status CheckRequiredInputs(const VersionSchema& version, const Node& node) {
  for (size_t i = 0; i < version.inputs.size(); ++i) {
    if (version.inputs[i].at_least > 0 && node.input(i) == kNoValue) {
      return Invalid("`", version.inputs[i].name, "` is missing");
    }
  }
  return Ok();
}

}  // namespace

Builder::Builder(Graph& graph, Origin origin)
    : graph_(graph), origin_(std::move(origin)) {}

Builder::Builder(Graph& graph, NodeId replaced)
    : graph_(graph),
      origin_(graph.node(replaced).origin),
      replaced_(replaced) {}

void Builder::OfferBodies(size_t count, BodyLoader load) {
  body_count_ = count;
  load_body_ = std::move(load);
}

const Fact& Builder::fact(ValueId value) const {
  return value == kNoValue ? nothing_ : graph_.fact(value);
}

ValueId Builder::Constant(const Tensor& tensor) {
  return graph_.AddValue(Fact::Of(tensor));
}

ValueIds Builder::Emit(const Op& op, const ValueIds& inputs,
                       const SmallVector<bool>& wanted) {
  const VersionSchema& version = op.def().versions.back();
  const size_t count = std::max(wanted.size(), version.outputs.size());
  if (!status_.ok()) return ValueIds(count, kNoValue);

  Node node{origin_, op, inputs};
  for (size_t i = 0; i < count; ++i) {
    const OperandSchema* schema = SchemaAt(version.outputs, i);
    const bool is_wanted = i < wanted.size() && wanted[i];
    if (schema == nullptr && is_wanted) {
      return Fail(Unsupported(op.def(), " has no output ", i), count);
    }
    if (schema == nullptr) break;
    const bool is_required = schema->at_least > 0 || schema->variadic;
    node.outputs.push_back(is_wanted || is_required ? graph_.AddValue({})
                                                    : kNoValue);
  }
  ValueIds outputs = node.outputs;
  outputs.resize(count, kNoValue);
  const Status added = AddNode(node);
  return added.ok() ? outputs : Fail(added, count);
}

Status Builder::AddNode(Node& node) {
  const VersionSchema& version = node.op.def().versions.back();
  TENON_TRY(CheckRequiredInputs(version, node));
  if (TakesBodies(version)) node.bodies.resize(std::exchange(body_count_, 0));
  // InferNode may try twice, which would double at each level of nesting.
  Status loaded;
  const auto infer_body =
      [&](Body body, std::span<const Fact> facts) -> Result<std::vector<Fact>> {
    if (body.index >= node.bodies.size()) return Internal("a body is missing");
    Subgraph& subgraph = node.bodies[body.index];
    if (subgraph.graph != nullptr) return InferBody(graph_, subgraph, facts);
    TENON_TRY(loaded);
    Result<Subgraph> result = load_body_(body, facts);
    loaded = result.status();
    TENON_ASSIGN(subgraph, std::move(result));
    return OutputFacts(*subgraph.graph);
  };
  TENON_TRY(InferNode(graph_, node, infer_body));
  for (const Subgraph& body : node.bodies) {
    if (body.graph == nullptr) return Internal("the relation skipped a body");
  }
  graph_.AddNode(std::move(node), replaced_);
  return Ok();
}

ValueIds Builder::Upgrade(Draft draft) {
  const size_t count = draft.wanted.size();
  if (!status_.ok()) return ValueIds(count, kNoValue);
  if (draft.version == &draft.def->versions.back()) {
    return Emit(Op(*draft.def, draft.attributes), draft.inputs, draft.wanted);
  }
  const auto upgrade = (draft.version + 1)->migration.upgrade;
  if (upgrade == nullptr) return Finish(std::move(draft));
  const Result<ValueIds> results = upgrade(std::move(draft), *this);
  return results.ok() ? *results : Fail(results.status(), count);
}

ValueIds Builder::Finish(Draft draft) {
  if (status_.ok()) Migrate(draft, *this);
  return Upgrade(std::move(draft));
}

ValueIds Builder::EmitInstead(const Op& op, const ValueIds& inputs) {
  SmallVector<bool> wanted;
  for (const ValueId output : graph_.node(*replaced_).outputs) {
    wanted.push_back(output != kNoValue);
  }
  return Emit(op, inputs, wanted);
}

Status Builder::Replace(const ValueIds& results) {
  TENON_TRY(status());
  const ValueIds outputs = graph_.node(*replaced_).outputs;
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i] == kNoValue) continue;
    if (i >= results.size() || results[i] == kNoValue) {
      return Internal("nothing replaces output ", i).At(origin_);
    }
    graph_.ReplaceUses(outputs[i], results[i]);
  }
  graph_.EraseIfUnused(*replaced_);
  return Ok();
}

ValueIds Builder::Fail(Status error, size_t count) {
  if (status_.ok()) status_ = std::move(error);
  return ValueIds(count, kNoValue);
}

}  // namespace tenon::ir
