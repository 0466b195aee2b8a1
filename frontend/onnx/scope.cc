#include "frontend/onnx/scope.h"

#include <algorithm>
#include <memory>
#include <type_traits>
#include <utility>

#include "frontend/ir/builder.h"
#include "frontend/ir/migration.h"
#include "frontend/onnx/check.h"
#include "frontend/onnx/model_size.h"
#include "frontend/onnx/node_order.h"
#include "frontend/onnx/operator_census.h"
#include "ops/shape/reshape_op.h"

namespace tenon::onnx {
namespace {

// A tensor is shared, and the nodes of a graph are counted in their turn.
template <typename T>
size_t CopiedBytes(const T& value) {
  size_t bytes = 0;
  if constexpr (std::ranges::range<T>) {
    bytes = std::size(value) * sizeof(value[0]);
    if constexpr (std::is_same_v<T, std::vector<std::string>>) {
      for (const std::string& text : value) bytes += text.size();
    }
  }
  return bytes;
}

// A graph becomes its position in `bodies`, to which it is added.
AttributeValue ToValue(const Attribute& attribute,
                       std::vector<const Graph*>& bodies) {
  return std::visit(
      [&]<typename T>(const T& value) -> AttributeValue {
        if constexpr (std::is_same_v<T, std::shared_ptr<const Graph>>) {
          bodies.push_back(value.get());
          return Body{bodies.size() - 1};
        } else if constexpr (std::is_same_v<T, AttributeReference>) {
          return value.name;  // Scope::Resolve leaves none.
        } else {
          return value;
        }
      },
      attribute.value);
}

// Early converters wrote this for NOTSET.
bool IsUnsetPadding(const std::string& name, const Attribute& attribute) {
  const auto* text = std::get_if<std::string>(&attribute.value);
  return name == "auto_pad" && text != nullptr && text->empty();
}

// A body may declare an input optional and be given a plain value.
Result<ValueType> BodyInputType(const ValueInfo& declared, ValueType given) {
  if (!declared.type.known()) return given;
  given.optional |= declared.type.optional;
  ValueType allowed = declared.type;
  allowed.optional = given.optional;
  if (allowed == given) return given;
  return Invalid("the body's input \"", declared.name, "\" is declared as ",
                 declared.type, ", but is given ", given);
}

// Exporters may declare a loop's counter and condition as vectors of one.
ValueId AsDeclared(const ValueInfo& declared, ValueId input, ir::Graph& body) {
  const Fact& given = body.fact(input);
  if (!given.type.is_tensor() || given.shape != Dims() ||
      declared.shape != std::vector<Dimension>{1}) {
    return input;
  }
  ir::Builder builder(body, {declared.name, "Reshape"});
  return builder.Emit(ops::ReshapeOp{}, {input, builder.Integers({1})});
}

}  // namespace

Scope::Scope(Shared& shared, ir::Graph& graph)
    : shared_(shared), graph_(graph), opsets_(&shared.model.opsets) {}

Result<Scope> Scope::Nested(ir::Graph& graph) const {
  TENON_TRY(CheckNesting(depth_ + 1, shared_.limits));
  Scope nested(shared_, graph);
  nested.opsets_ = opsets_;
  nested.arguments_ = arguments_;
  nested.prefix_ = prefix_;
  nested.depth_ = depth_ + 1;
  return nested;
}

Status Scope::Define(const std::string& name, ValueId value) {
  TENON_TRY(CountName(name));
  if (!values_.emplace(name, value).second) {
    return Invalid("\"", name, "\" is defined twice");
  }
  if (value == kNoValue) return Ok();
  graph_.NameIfUnnamed(value, prefix_ + name);
  const Fact& fact = graph_.fact(value);
  return fact.shape ? CheckRankLimit(fact.rank(), shared_.limits)
                          .At("value \"", name, "\"")
                    : Ok();
}

Result<ValueId> Scope::Lookup(const std::string& name) {
  for (const auto* names : {&values_, &captures_}) {
    if (const auto found = names->find(name); found != names->end()) {
      return found->second;
    }
  }
  if (outer_ == nullptr) return Invalid("nothing defines \"", name, "\"");
  TENON_ASSIGN(const ValueId outer, outer_->Lookup(name));
  if (outer == kNoValue) return kNoValue;
  captured_.push_back(outer);
  return captures_[name] = graph_.AddCapture(outer_->graph_.fact(outer), name);
}

Result<ValueIds> Scope::LookupInputs(const Node& node) {
  ValueIds inputs(node.inputs.size(), kNoValue);
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (node.inputs[i].empty()) continue;
    TENON_ASSIGN(inputs[i], Lookup(node.inputs[i]));
  }
  while (!inputs.empty() && inputs.back() == kNoValue) inputs.pop_back();
  return inputs;
}

// Null for a reference to an attribute that the call does not have.
const Attribute* Scope::Resolve(const Attribute& attribute) const {
  const auto* reference = std::get_if<AttributeReference>(&attribute.value);
  if (reference == nullptr) return &attribute;
  const auto argument = arguments_.find(reference->name);
  return argument == arguments_.end() ? nullptr : argument->second;
}

// Each call of a function copies its nodes, with all that they hold.
Status Scope::CountCopy(const Node& node) {
  if (prefix_.empty()) return Ok();
  size_t bytes = node.name.size();
  for (const auto* names : {&node.inputs, &node.outputs})
    bytes += CopiedBytes(*names);
  for (const Attribute& attribute : node.attributes) {
    const Attribute* resolved = Resolve(attribute);
    bytes += sizeof attribute + attribute.name.size();
    if (resolved != nullptr)
      bytes += std::visit([](const auto& value) { return CopiedBytes(value); },
                          resolved->value);
  }
  return CountCopy(bytes);
}

Status Scope::CountCopy(size_t bytes) {
  if (prefix_.empty()) return Ok();
  // The graph, the program and their messages each hold some of it.
  constexpr int64_t kHolders = 4;
  shared_.copied_bytes += kHolders * static_cast<int64_t>(bytes);
  const int64_t limit = shared_.limits.constant_bytes;
  if (shared_.copied_bytes <= limit) return Ok();
  return PastLimit(StatusCode::kInvalid, "functions expand to too many bytes",
                   "constant_bytes", limit);
}

// Also an input, an output or an initializer, which belongs to no node.
Status Scope::CountName(const std::string& name) {
  return CountCopy(name.size() + sizeof(ir::Value));
}

Status Scope::AddNodes(std::span<const Node> nodes) {
  TENON_ASSIGN(const std::vector<const Node*> order, RunnableOrder(nodes));
  for (const Node* node : order) {
    TENON_TRY(CheckNodeCount(++shared_.nodes, shared_.limits));
    TENON_TRY(CountCopy(*node));
    const Function* function = CalledFunction(shared_.model, *node);
    TENON_ASSIGN(const ValueIds outputs, function != nullptr
                                             ? InlineCall(*node, *function)
                                             : AddOperator(*node));
    for (size_t i = 0; i < node->outputs.size(); ++i) {
      if (node->outputs[i].empty()) continue;
      if (i >= outputs.size() || outputs[i] == kNoValue) {
        return Invalid("node \"", Label(*node), "\" has no output ", i);
      }
      TENON_TRY(Define(node->outputs[i], outputs[i]));
    }
  }
  return Ok();
}

Result<Draft> Scope::MakeDraft(const Node& node, const OpDef& def,
                               int64_t opset,
                               std::vector<const Graph*>& bodies) {
  Draft draft{.def = &def, .version = def.VersionAt(opset)};
  TENON_ASSIGN(draft.inputs, LookupInputs(node));
  for (const std::string& name : node.outputs) {
    draft.wanted.push_back(!name.empty());
  }
  while (!draft.wanted.empty() && !draft.wanted.back() &&
         SchemaAt(draft.version->outputs, draft.wanted.size() - 1) == nullptr) {
    draft.wanted.pop_back();
  }
  for (const Attribute& attribute : node.attributes) {
    const Attribute* resolved = Resolve(attribute);
    // As in ONNX's own checker, names that start with __ are tools' remarks.
    if (resolved == nullptr || attribute.name.starts_with("__")) continue;
    if (IsUnsetPadding(attribute.name, *resolved)) continue;
    if (draft.attributes.Find(attribute.name) != nullptr) {
      return Invalid("attribute `", attribute.name, "` is given twice");
    }
    draft.attributes.Set(attribute.name, ToValue(*resolved, bodies));
    // One is unknown, and will be refused.
    if (draft.attributes.entries().size() > draft.version->attributes.size())
      break;
  }
  return draft;
}

Result<ValueIds> Scope::AddOperator(const Node& node) {
  const auto [def, opset] = FindOperator(node, *opsets_, shared_.table);
  if (def == nullptr)
    return Unsupported("operator ", node.op_type, " is not supported");
  const ir::Origin origin{prefix_ + Label(node), node.op_type, opset};
  ir::Builder builder(graph_, origin);

  std::vector<const Graph*> bodies;
  Result<Draft> draft = MakeDraft(node, *def, opset, bodies);
  TENON_TRY(draft.status().At(origin));
  TENON_TRY(CheckDraft(*draft, builder).At(origin));
  ir::FillDefaults(*draft);

  builder.OfferBodies(bodies.size(), [&](Body body, auto inputs) {
    return ImportBody(*bodies[body.index], inputs);
  });
  ValueIds outputs = builder.Upgrade(*draft);
  TENON_TRY(builder.status());
  TENON_TRY(CheckOutputTypes(*draft, outputs, builder).At(origin));
  return outputs;
}

Result<ValueIds> Scope::InlineCall(const Node& node, const Function& function) {
  TENON_ASSIGN(const ValueIds inputs, LookupInputs(node));
  if (inputs.size() > function.inputs.size()) {
    return Invalid("node \"", Label(node), "\" gives ", inputs.size(),
                   " inputs to function ", function.name, ", which takes ",
                   function.inputs.size());
  }
  TENON_ASSIGN(Scope call, Nested(graph_));
  call.opsets_ = &function.opsets;
  // Every name in the function gets a copy of this.
  constexpr size_t kLongestPrefix = 256;
  if (call.prefix_.size() < kLongestPrefix)
    call.prefix_ += Label(node).substr(0, kLongestPrefix) + "/";
  call.arguments_.clear();
  for (const auto* attributes : {&function.defaults, &node.attributes}) {
    for (const Attribute& attribute : *attributes) {
      if (const Attribute* resolved = Resolve(attribute)) {
        call.arguments_[attribute.name] = resolved;
      }
    }
  }
  for (size_t i = 0; i < function.inputs.size(); ++i) {
    TENON_TRY(call.Define(function.inputs[i],
                          i < inputs.size() ? inputs[i] : kNoValue));
  }
  TENON_TRY(call.AddNodes(function.nodes));
  ValueIds outputs(function.outputs.size());
  for (size_t i = 0; i < outputs.size(); ++i) {
    TENON_TRY(call.CountName(function.outputs[i]));
    TENON_ASSIGN(outputs[i], call.Lookup(function.outputs[i]));
  }
  return outputs;
}

Result<ir::Subgraph> Scope::ImportBody(const Graph& body,
                                       std::span<const Fact> inputs) {
  auto graph = graph_.NewBody();
  TENON_ASSIGN(Scope scope, Nested(*graph));
  scope.outer_ = this;

  for (const auto& [name, tensor] : body.initializers) {
    TENON_TRY(scope.Define(name, graph->AddValue(Fact::Of(tensor))));
  }
  // Before IR version 4, initializers are listed among the inputs too.
  std::vector<const ValueInfo*> declared;
  for (const ValueInfo& input : body.inputs) {
    if (!scope.values_.contains(input.name)) declared.push_back(&input);
  }
  if (declared.size() != inputs.size()) {
    return Invalid("the body has ", declared.size(), " inputs, but is given ",
                   inputs.size());
  }
  for (size_t i = 0; i < inputs.size(); ++i) {
    TENON_ASSIGN(const ValueType type,
                 BodyInputType(*declared[i], inputs[i].type));
    const ValueId input = graph->AddInput({type, inputs[i].shape}, "");
    TENON_TRY(scope.Define(declared[i]->name,
                           AsDeclared(*declared[i], input, *graph)));
  }

  TENON_TRY(scope.AddNodes(body.nodes));
  for (const ValueInfo& output : body.outputs) {
    TENON_TRY(CountName(output.name));
    TENON_ASSIGN(const ValueId value, scope.Lookup(output.name));
    if (value == kNoValue) return Invalid("\"", output.name, "\" is left out");
    graph->AddOutput(value);
  }
  return ir::Subgraph{std::move(graph), std::move(scope.captured_)};
}

}  // namespace tenon::onnx
