#include "frontend/ir/target.h"

#include <algorithm>

namespace tenon::ir {
namespace {

bool HasStrings(const Graph& graph, const Node& node) {
  const auto is_string = [&](ValueId value) {
    return value != kNoValue && HoldsStrings(graph.fact(value));
  };
  return std::ranges::any_of(node.inputs, is_string) ||
         std::ranges::any_of(node.outputs, is_string);
}

}  // namespace

ElementType Target::KernelType(const Graph& graph, const Node& node) const {
  const KernelSet* set = table.Kernels(node.op.def(), backend);
  const auto [is_output, stays_narrow, position] =
      set != nullptr ? set->selector : decltype(set->selector){};
  const ValueId selector =
      is_output ? node.outputs[position] : node.input(position);
  return selector == kNoValue ? ElementType::kUndefined
                              : graph.fact(selector).type.element;
}

const KernelDef* Target::Kernel(const OpDef& def, ElementType type) const {
  const KernelSet* set = table.Kernels(def, backend);
  const KernelDef* kernel = set != nullptr ? set->For(type) : nullptr;
  if (kernel != nullptr && found != nullptr) found->insert(kernel);
  return kernel;
}

bool Target::CanRun(const Graph& graph, const Node& node) const {
  const KernelSet* set = table.Kernels(node.op.def(), backend);
  if (set == nullptr) return false;
  if (backend != kHostBackend && set->backend != kPortable &&
      HasStrings(graph, node))
    return false;
  const ElementType type = KernelType(graph, node);
  const bool widened = IsNarrowFloat(type) && !set->takes_narrow_floats &&
                       !set->selector.stays_narrow;
  return Kernel(node.op.def(), widened ? ElementType::kFloat32 : type) !=
         nullptr;
}

Target Target::For(const Graph& graph, const Node& node) const {
  return falls_back && !CanRun(graph, node) ? OnHost() : *this;
}

}  // namespace tenon::ir
