#include "frontend/lower/lower.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "runtime/transfer.h"

namespace tenon::lower {
namespace {

// Integers that may be an extent, an axis, a count or a condition.
bool MayBeShapeArithmetic(const Fact& fact) {
  return fact.type.is_tensor() &&
         (IsInteger(fact.type.element) ||
          fact.type.element == ElementType::kBool) &&
         (!fact.shape || fact.rank() <= 1);
}

class Lowering {
 public:
  Lowering(const ir::Graph& graph, const Target& target,
           std::vector<std::string>& missing)
      : graph_(graph),
        target_(target),
        has_device_(target.backend != kHostBackend),
        missing_(missing),
        places_(graph.value_count()) {}

  // `captures_on_device` says where the enclosing program has each capture.
  Blueprint Lower(const std::vector<bool>& captures_on_device) && {
    for (const ValueId input : graph_.inputs()) {
      const Fact& fact = graph_.fact(input);
      const bool arrives_on_host =
          graph_.is_body() ? MayBeShapeArithmetic(fact) : fact.type.is_tensor();
      blueprint_.inputs.push_back(
          Define(input, has_device_ && !arrives_on_host));
    }
    for (size_t i = 0; i < graph_.captures().size(); ++i) {
      if (graph_.value(graph_.captures()[i]).is_constant()) continue;
      blueprint_.inputs.push_back(
          Define(graph_.captures()[i], captures_on_device[i]));
    }
    for (const ir::NodeId id : graph_.nodes()) AddStep(graph_.node(id));
    for (const ValueId output : graph_.outputs()) {
      blueprint_.outputs.push_back(SlotOf(output, IsOnDevice(output)));
    }
    return std::move(blueprint_);
  }

 private:
  struct Place {
    bool on_device = false;                            // Where it is made.
    std::array<SlotId, 2> slots = {kNoSlot, kNoSlot};  // Host, device.
  };

  Place& PlaceOf(ValueId value) { return places_[static_cast<size_t>(value)]; }
  bool IsOnDevice(ValueId value) { return PlaceOf(value).on_device; }

  SlotId AddSlot(ValueId value, bool on_device) {
    const ir::Value& source = graph_.value(value);
    blueprint_.slots.push_back(
        {source.fact.type, on_device,
         source.is_constant() ? source.fact.constant : std::nullopt});
    return PlaceOf(value).slots[on_device ? 1 : 0] =
               static_cast<SlotId>(blueprint_.slots.size()) - 1;
  }

  SlotId Define(ValueId value, bool on_device) {
    PlaceOf(value).on_device = on_device;
    return AddSlot(value, on_device);
  }

  // The value's slot on one side, with a step that copies it there if need be.
  SlotId SlotOf(ValueId value, bool on_device) {
    if (value == kNoValue) return kNoSlot;
    const std::array<SlotId, 2> slots = PlaceOf(value).slots;
    const SlotId here = slots[on_device ? 1 : 0];
    const SlotId there = slots[on_device ? 0 : 1];
    if (here != kNoSlot) return here;
    if (graph_.value(value).is_constant()) return AddSlot(value, on_device);
    if (!graph_.fact(value).type.is_tensor()) return there;
    const SlotId copy = AddSlot(value, on_device);
    blueprint_.steps.push_back(
        {.label = StrCat("copy of \"", graph_.value(value).name, "\" to the ",
                         on_device ? "device" : "host"),
         .kernel = &kTransfer,
         .inputs = {there},
         .outputs = {copy},
         .on_device = true});
    return copy;
  }

  // A view stays with its data, and shape arithmetic on the host.
  bool RunsOnDevice(const ir::Node& node) {
    const Behavior& behavior = node.op.behavior();
    if (!has_device_) return false;
    if (behavior.view) return IsOnDevice(node.inputs[0]);
    if (!node.bodies.empty()) return true;
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      const ValueId input = node.inputs[i];
      if (input != kNoValue && !behavior.shape_only.has(i) &&
          (IsOnDevice(input) || !MayBeShapeArithmetic(graph_.fact(input)))) {
        return true;
      }
    }
    return std::ranges::any_of(node.outputs, [&](ValueId output) {
      return output != kNoValue && !MayBeShapeArithmetic(graph_.fact(output));
    });
  }

  const KernelDef* FindKernel(const ir::Node& node, bool on_device) {
    const std::string_view backend = on_device ? target_.backend : kHostBackend;
    const KernelSet* set = target_.table.Kernels(node.op.def(), backend);
    const auto [is_output, position] =
        set != nullptr ? set->selector : decltype(set->selector){};
    const ValueId selector =
        is_output ? node.outputs[position] : node.input(position);
    const ElementType type = selector == kNoValue
                                 ? ElementType::kUndefined
                                 : graph_.fact(selector).type.element;
    const KernelDef* kernel = set != nullptr ? set->For(type) : nullptr;
    if (kernel == nullptr) {
      missing_.push_back(StrCat(node.origin, ": no ", backend, " kernel for ",
                                node.op.def(), " on ", type));
    }
    return kernel;
  }

  Blueprint::Subprogram LowerBody(const ir::Subgraph& body) {
    Blueprint::Subprogram subprogram;
    std::vector<bool> on_device;
    for (size_t i = 0; i < body.captures.size(); ++i) {
      on_device.push_back(IsOnDevice(body.captures[i]));
      if (body.graph->value(body.graph->captures()[i]).is_constant()) continue;
      // Data is copied once here, and not on every trip through the body.
      on_device[i] =
          on_device[i] ||
          (has_device_ && !MayBeShapeArithmetic(graph_.fact(body.captures[i])));
      subprogram.captures.push_back(SlotOf(body.captures[i], on_device[i]));
    }
    subprogram.blueprint =
        Lowering(*body.graph, target_, missing_).Lower(on_device);
    return subprogram;
  }

  void AddStep(const ir::Node& node) {
    const Behavior& behavior = node.op.behavior();
    Blueprint::Step step{.label = StrCat(node.origin),
                         .op = node.op.fields(),
                         .on_device = RunsOnDevice(node)};
    step.kernel = FindKernel(node, step.on_device);
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      const ValueId input = node.inputs[i];
      const bool on_device = input != kNoValue && behavior.shape_only.has(i)
                                 ? IsOnDevice(input)
                                 : step.on_device &&
                                       !behavior.decides_shape.has(i) &&
                                       !behavior.on_host.has(i);
      step.inputs.push_back(SlotOf(input, on_device));
    }
    for (const ir::Subgraph& body : node.bodies) {
      step.bodies.push_back(LowerBody(body));
    }
    for (const ValueId output : node.outputs) {
      step.outputs.push_back(
          output == kNoValue ? kNoSlot : Define(output, step.on_device));
    }
    blueprint_.steps.push_back(std::move(step));
  }

  const ir::Graph& graph_;
  const Target& target_;
  bool has_device_;
  std::vector<std::string>& missing_;
  std::vector<Place> places_;
  Blueprint blueprint_;
};

}  // namespace

Result<Blueprint> Lower(const ir::Graph& graph, const Target& target) {
  std::vector<std::string> missing;
  Blueprint blueprint = Lowering(graph, target, missing).Lower({});
  if (missing.empty()) return blueprint;
  return Unsupported("some nodes have no kernel:\n  ",
                     StrJoin(missing, "\n  "));
}

}  // namespace tenon::lower
