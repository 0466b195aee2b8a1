#include "frontend/passes/merge_duplicates.h"

#include <algorithm>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "frontend/passes/remove_dead_code.h"
#include "runtime/base/text.h"

namespace tenon::passes {
namespace {

constexpr size_t kMostConstantBytes = 64;

void AppendBytes(std::string& key, const void* data, size_t bytes) {
  key.append(static_cast<const char*>(data), bytes);
}

// Equal only for equal values. Empty if too little is known.
std::string ContentsKey(const Fact& fact) {
  if (fact.type.element == ElementType::kString || !fact.shape ||
      !ToNumbers(fact.dims()))
    return "";
  if (fact.constant) {
    if (fact.constant->bytes() > kMostConstantBytes) return "";
    std::string key = StrCat("constant ", fact);
    AppendBytes(key, fact.constant->raw(), fact.constant->bytes());
    return key;
  }
  if (!fact.elements || std::ranges::any_of(*fact.elements, &Dim::is_unknown))
    return "";
  // Formulas are interned.
  std::string key = StrCat("formulas ", fact);
  AppendBytes(key, fact.elements->data(), fact.elements->size() * sizeof(Dim));
  return key;
}

class Merger {
 public:
  explicit Merger(ir::Graph& graph) : graph_(graph) {}

  void Visit(ir::NodeId id) {
    const ir::Node& node = graph_.node(id);
    for (const ValueId input : ValueIds(node.inputs)) {
      if (input != kNoValue && graph_.value(input).is_constant())
        MergeByContents(input);
    }
    if (node.op.behavior().random || !node.bodies.empty()) return;
    if (node.outputs.size() == 1 && node.outputs[0] != kNoValue &&
        MergeByContents(node.outputs[0]))
      return;
    MergeByOperands(id);
  }

 private:
  bool MergeByContents(ValueId value) {
    const std::string key = ContentsKey(graph_.fact(value));
    if (key.empty()) return false;
    const ValueId first = by_contents_.try_emplace(key, value).first->second;
    if (first != value) graph_.ReplaceUses(value, first);
    return first != value;
  }

  void MergeByOperands(ir::NodeId id) {
    const ir::Node& node = graph_.node(id);
    std::string key = StrCat(node.op.def());
    for (const ValueId output : node.outputs)
      key += output == kNoValue ? '-' : '+';
    key += ':';
    AppendBytes(key, node.inputs.data(), node.inputs.size() * sizeof(ValueId));
    // Attributes may be a whole forest, so they are printed only for nodes that
    // are alike in all else.
    const auto [entry, is_new] = by_operands_.try_emplace(key, id);
    if (is_new) return;
    const auto first_with_attributes = [&](ir::NodeId each) {
      return by_attributes_
          .try_emplace(StrCat(key, graph_.node(each).op.attributes()), each)
          .first->second;
    };
    if (const auto earlier = std::exchange(entry->second, std::nullopt))
      first_with_attributes(*earlier);
    // Attributes that print alike may still differ.
    const ir::NodeId first = first_with_attributes(id);
    if (first == id || graph_.node(first).op.attributes().entries() !=
                           node.op.attributes().entries())
      return;
    for (size_t i = 0; i < node.outputs.size(); ++i) {
      if (node.outputs[i] != kNoValue)
        graph_.ReplaceUses(node.outputs[i], graph_.node(first).outputs[i]);
    }
  }

  ir::Graph& graph_;
  std::unordered_map<std::string, ValueId> by_contents_;
  // The first node with such operands, until it is in `by_attributes_`.
  std::unordered_map<std::string, std::optional<ir::NodeId>> by_operands_;
  std::unordered_map<std::string, ir::NodeId> by_attributes_;
};

}  // namespace

Status MergeDuplicates(ir::Graph& graph, const PassContext& context) {
  Merger merger(graph);
  for (const ir::NodeId id : graph.nodes()) merger.Visit(id);
  return RemoveDeadCode(graph, context);
}

}  // namespace tenon::passes
