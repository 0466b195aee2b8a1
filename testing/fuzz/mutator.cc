#include "testing/fuzz/mutator.h"

#include <algorithm>
#include <utility>
#include <vector>
#include "ops/core/linked_ops.h"
#include "tools/cli/elements.h"

namespace tenon::fuzz {
namespace {

template <typename Items>
auto* Named(Items& items, std::string_view name) {
  const auto found = std::ranges::find_if(
      items, [&](const auto& each) { return each.name == name; });
  return found == items.end() ? nullptr : &*found;
}

// Makes one change to one node.
class Mutator {
 public:
  Mutator(onnx::Model& model, onnx::Node& node, const OpDef& def, Draws& draws)
      : graph_(model.graph),
        opset_(model.opsets[node.domain]),
        node_(node),
        def_(def),
        draws_(draws),
        version_(*def.VersionAt(std::max(opset_, def.versions[0].since))) {}

  void Mutate() {
    static constexpr void (Mutator::* kChanges[])() = {
        &Mutator::SetAttribute,
        &Mutator::SetAttribute,
        &Mutator::EditAttribute,
        &Mutator::EditAttribute,
        &Mutator::SetElement,
        &Mutator::SetElement,
        &Mutator::Reshape,
        &Mutator::Reshape,
        &Mutator::ChangeExtentEverywhere,
        &Mutator::ChangeExtentEverywhere,
        &Mutator::Retype,
        &Mutator::ReplaceInput,
        &Mutator::ChangeOutputs,
        &Mutator::Redeclare,
        &Mutator::Redeclare,
        &Mutator::ChangeVersion};
    (this->*draws_.Among(kChanges))();
  }

 private:
  // Null if it is left out, or a node computes it.
  onnx::Initializer* Input(size_t position) {
    return position < node_.inputs.size()
               ? Named(graph_.initializers, node_.inputs[position])
               : nullptr;
  }
  onnx::Initializer* AnyInput() {
    return Input(draws_.Below(node_.inputs.size()));
  }

  // The declaration follows the value.
  void Set(onnx::Initializer& input, const Tensor& tensor) {
    input.tensor = tensor;
    onnx::ValueInfo* declared = Named(graph_.inputs, input.name);
    if (declared == nullptr) return;
    declared->type = {tensor.type()};
    if (!declared->shape) return;
    declared->shape->resize(tensor.rank());
    for (size_t axis = 0; axis < tensor.rank(); ++axis) {
      if (auto* extent = std::get_if<int64_t>(&(*declared->shape)[axis]))
        *extent = tensor.shape()[axis];
    }
  }

  void SetAttribute() {
    if (version_.attributes.empty()) return;
    const AttributeSchema& schema = draws_.Among(version_.attributes);
    if (schema.kind == AttributeKind::kGraph) return;
    std::erase_if(node_.attributes,
                  [&](const auto& each) { return each.name == schema.name; });
    if (draws_.Below(8) != 7)
      node_.attributes.push_back(
          {std::string(schema.name), draws_.Attribute(schema)});
  }

  template <typename T>
  void EditList(std::vector<T>* list, T (Draws::*draw)()) {
    if (list == nullptr) return;
    if (list->empty() || draws_.Below(4) == 3) {
      list->resize(list->empty() ? 1 : list->size() - 1 + 2 * draws_.Below(2));
    } else {
      draws_.Among(*list) = (draws_.*draw)();
    }
  }

  void EditAttribute() {
    if (node_.attributes.empty()) return;
    auto& value = draws_.Among(node_.attributes).value;
    EditList(std::get_if<std::vector<int64_t>>(&value), &Draws::Integer);
    EditList(std::get_if<std::vector<float>>(&value), &Draws::Float);
    EditList(std::get_if<std::vector<std::string>>(&value), &Draws::Text);
    auto* tensor = std::get_if<Tensor>(&value);
    if (tensor != nullptr && tensor->size() > 0)
      draws_.SetElement(*tensor, draws_.Below(tensor->size()));
  }

  void SetElement() {
    onnx::Initializer* input = AnyInput();
    if (input != nullptr && input->tensor.size() > 0)
      draws_.SetElement(input->tensor, draws_.Below(input->tensor.size()));
  }

  void Reshape() {
    onnx::Initializer* input = AnyInput();
    if (input == nullptr) return;
    Shape shape = input->tensor.shape();
    const size_t how = draws_.Below(5);
    if (how == 0 || shape.empty()) {
      shape.insert(draws_.Below(shape.size() + 1), draws_.Extent());
    } else if (how == 1) {
      shape.erase(draws_.Below(shape.size()));
    } else {
      // An empty tensor may have any other extents.
      draws_.Among(shape) =
          input->tensor.size() == 0 ? draws_.Integer() : draws_.Extent();
    }
    Set(*input, draws_.Fill(input->tensor.type(), shape, input->tensor));
  }

  // Extents that were equal probably have to be.
  void ChangeExtentEverywhere() {
    const onnx::Initializer* chosen = AnyInput();
    if (chosen == nullptr || chosen->tensor.rank() == 0) return;
    const int64_t from = draws_.Among(chosen->tensor.shape());
    const int64_t to =
        chosen->tensor.size() == 0 ? draws_.Integer() : draws_.Extent();
    for (onnx::Initializer& each : graph_.initializers) {
      Shape shape = each.tensor.shape();
      std::ranges::replace(shape, from, to);
      if (shape != each.tensor.shape())
        Set(each, draws_.Fill(each.tensor.type(), shape, each.tensor));
    }
  }

  void Retype() {
    if (version_.inputs.empty()) return;
    const OperandSchema& chosen = draws_.Among(version_.inputs);
    const ElementType type = draws_.ElementFor(chosen);
    for (size_t i = 0; i < node_.inputs.size(); ++i) {
      const OperandSchema* schema = SchemaAt(version_.inputs, i);
      if (Input(i) != nullptr && schema != nullptr &&
          schema->type_name == chosen.type_name)
        Set(*Input(i), draws_.Fill(type, Input(i)->tensor.shape()));
    }
  }

  // By nothing, by another of the node's, or by a new one.
  void ReplaceInput() {
    const size_t position =
        draws_.Below(std::max(version_.inputs.size(), node_.inputs.size()) + 1);
    const OperandSchema* schema = SchemaAt(version_.inputs, position);
    if (schema == nullptr) return;
    node_.inputs.resize(std::max(node_.inputs.size(), position + 1));
    const size_t how = draws_.Below(3);
    std::string name = how == 0   ? ""
                       : how == 1 ? draws_.Among(node_.inputs)
                                  : StrCat("new", graph_.initializers.size());
    if (how == 2) {
      graph_.initializers.push_back(
          {name, draws_.AnyTensor(draws_.ElementFor(*schema))});
      graph_.inputs.push_back({name});
    }
    node_.inputs[position] = std::move(name);
  }

  void ChangeOutputs() {
    const size_t position = draws_.Below(
        std::max(version_.outputs.size(), node_.outputs.size()) + 1);
    node_.outputs.resize(std::max(node_.outputs.size(), position + 1));
    std::string& name = node_.outputs[position];
    if (name.empty()) {
      name = StrCat("output", position);
      graph_.outputs.push_back({name});
    } else {
      std::erase_if(graph_.outputs,
                    [&](const auto& each) { return each.name == name; });
      name.clear();
    }
  }

  // Changes how much is known of an input at load.
  void Redeclare() {
    const onnx::Initializer* input = AnyInput();
    if (input == nullptr) return;
    std::erase_if(graph_.inputs,
                  [&](const auto& each) { return each.name == input->name; });
    const size_t how = draws_.Below(4);
    if (how == 0) return;
    onnx::ValueInfo& declared = graph_.inputs.emplace_back(input->name);
    if (how == 1) declared.shape.emplace(input->tensor.rank());
    if (how == 2)
      declared.shape.emplace(input->tensor.shape().begin(),
                             input->tensor.shape().end());
  }

  void ChangeVersion() { opset_ = draws_.Among(def_.versions).since; }

  onnx::Graph& graph_;
  int64_t& opset_;
  onnx::Node& node_;
  const OpDef& def_;
  Draws& draws_;
  const VersionSchema& version_;
};

std::string Describe(const Tensor& tensor) {
  std::string text = StrCat(tensor);
  for (int64_t i = 0; i < std::min<int64_t>(tensor.size(), 12); ++i)
    text += " " + cli::ToText(cli::ElementAt(tensor, i));
  return text;
}

std::string Describe(const onnx::Attribute& attribute) {
  return std::visit(
      []<typename T>(const T& value) -> std::string {
        if constexpr (std::is_same_v<T, Tensor>) {
          return Describe(value);
        } else if constexpr (std::is_scalar_v<T> ||
                             std::is_same_v<T, std::string>) {
          return StrCat(value);
        } else if constexpr (std::ranges::range<T>) {
          return "[" + StrJoin(value, ",") + "]";
        } else {
          return "...";
        }
      },
      attribute.value);
}

}  // namespace

void Mutate(onnx::Model& model, Draws& draws) {
  while (!draws.empty() && !model.graph.nodes.empty()) {
    onnx::Node& node = draws.Among(model.graph.nodes);
    const OpEntry* entry = LinkedOps().Find(node.domain, node.op_type);
    if (entry == nullptr) return;
    Mutator(model, node, *entry->def, draws).Mutate();
  }
}

std::string Describe(const onnx::Model& model) {
  std::string text;
  for (const auto& [name, tensor] : model.graph.initializers) {
    const onnx::ValueInfo* input = Named(model.graph.inputs, name);
    text += EscapedCat(input == nullptr ? "constant "
                       : input->shape   ? "input "
                                        : "unranked input ",
                       name, ": ", Describe(tensor), "\n");
  }
  for (const onnx::Node& node : model.graph.nodes) {
    const auto opset = model.opsets.find(node.domain);
    text += EscapedCat(StrJoin(node.outputs, ","), " = ", node.op_type, "-",
                       opset != model.opsets.end() ? opset->second : 0, "(",
                       StrJoin(node.inputs, ","), ")");
    for (const onnx::Attribute& attribute : node.attributes)
      text += EscapedCat(" ", attribute.name, "=", Describe(attribute));
    text += "\n";
  }
  return text;
}

}  // namespace tenon::fuzz
