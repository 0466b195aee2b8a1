#include "frontend/lower/lower.h"

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "frontend/lower/token_counts.h"
#include "frontend/lower/upload_first.h"
#include "runtime/executor/device_runner.h"
#include "runtime/executor/transfer.h"

namespace tenon::lower {
namespace {

// Integers that may be an extent, an axis, a count or a condition.
bool MayBeShapeArithmetic(const Fact& fact) {
  return fact.type.is_tensor() &&
         (IsInteger(fact.type.element) ||
          fact.type.element == ElementType::kBool) &&
         (!fact.shape || fact.rank() <= 1);
}

// The nodes that have no kernel, and the targets that would give them one.
struct Missing {
  std::vector<std::string> nodes;
  std::vector<std::string_view> labels;
  std::vector<std::string> fallen_back;  // To the host, which has one.
  bool host_has_all = true;
};

class Lowering {
 public:
  Lowering(const ir::Graph& graph, const ir::Target& target, Missing& missing)
      : graph_(graph),
        target_(target),
        has_device_(target.backend != ir::kHostBackend),
        missing_(missing),
        places_(graph.value_count()) {
    if (has_device_) token_counts_ = FindTokenCounts(graph);
  }

  // `captures_on_device` says where the enclosing program has each capture.
  Blueprint Lower(const std::vector<bool>& captures_on_device) && {
    for (const ValueId input : graph_.inputs()) {
      const bool is_fed =
          !graph_.is_body() && graph_.fact(input).type.is_tensor();
      blueprint_.inputs.push_back(Define(
          input, is_fed ? IsCacheOnDevice(input) : BelongsOnDevice(input)));
    }
    for (size_t i = 0; i < graph_.captures().size(); ++i) {
      if (graph_.value(graph_.captures()[i]).is_constant()) continue;
      blueprint_.inputs.push_back(
          Define(graph_.captures()[i], captures_on_device[i]));
    }
    for (const ir::NodeId id : graph_.nodes()) AddStep(id);
    for (const ValueId output : graph_.outputs()) {
      blueprint_.outputs.push_back(SlotOf(output, IsOnDevice(output)));
    }
    if (has_device_ && missing_.nodes.empty()) {
      UploadFirst(blueprint_);
      blueprint_.make_device_runner = MakeDeviceRunner;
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

  // Where a value goes when no kernel has a say: data to the device, and what
  // may be shape arithmetic nowhere.
  bool BelongsOnDevice(ValueId value) {
    const Fact& fact = graph_.fact(value);
    return IsOnDevice(value) || (has_device_ && !MayBeShapeArithmetic(fact) &&
                                 !ir::HoldsStrings(fact));
  }

  // Such an input is used where the caller has it, to be continued in place.
  bool IsCacheOnDevice(ValueId input) const {
    if (!has_device_) return false;
    for (const ir::NodeId id : graph_.value(input).users) {
      const ir::Node& node = graph_.node(id);
      for (size_t i = 0; i < node.inputs.size(); ++i) {
        if (node.inputs[i] == input && node.op.behavior().cache.has(i) &&
            target_.For(graph_, node).backend != ir::kHostBackend)
          return true;
      }
    }
    return false;
  }

  bool CountsTokensOnHost(ir::NodeId id) {
    const ir::Node& node = graph_.node(id);
    return token_counts_.contains(id) &&
           std::ranges::none_of(node.inputs,
                                [&](ValueId input) {
                                  return input != kNoValue && IsOnDevice(input);
                                }) &&
           target_.OnHost().CanRun(graph_, node);
  }

  SlotId AddSlot(ValueId value, bool on_device) {
    const ir::Value& source = graph_.value(value);
    blueprint_.slots.push_back(
        {source.fact.type, on_device,
         source.is_constant() ? source.fact.constant : std::nullopt});
    return PlaceOf(value).slots[on_device ? 1 : 0] =
               static_cast<SlotId>(blueprint_.slots.size()) - 1;
  }

  SlotId Define(ValueId value, bool on_device) {
    on_device &= !ir::HoldsStrings(graph_.fact(value));
    PlaceOf(value).on_device = on_device;
    return AddSlot(value, on_device);
  }

  // The value's slot on one side, with a step that copies it there if need be.
  SlotId SlotOf(ValueId value, bool on_device) {
    if (value == kNoValue) return kNoSlot;
    on_device &= !ir::HoldsStrings(graph_.fact(value));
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

  // A view stays with its data, and shape arithmetic on the host. A view of
  // weights or of an input is on the device, so that neither has to visit the
  // host.
  bool RunsOnDevice(const ir::Node& node) {
    const Behavior& behavior = node.op.behavior();
    if (!has_device_) return false;
    if (behavior.view) {
      const ValueId data = node.inputs[0];
      return graph_.producer(data) == nullptr ? BelongsOnDevice(data)
                                              : IsOnDevice(data);
    }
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
    const ir::Target target = on_device ? target_ : target_.OnHost();
    const OpDef& def = node.op.def();
    const ElementType type = target.KernelType(graph_, node);
    const KernelDef* kernel = target.Kernel(def, type);
    if (kernel == nullptr || (on_device && !target.CanRun(graph_, node))) {
      const ElementType shown = kernel != nullptr ? ElementType::kString : type;
      missing_.nodes.push_back(EscapedCat(node.origin, ": no ", target.backend,
                                          " kernel for ", def, " on ", shown));
      missing_.labels.push_back(target.table.LabelToAdd(def.domain, def.name));
      missing_.host_has_all &=
          on_device && target.OnHost().CanRun(graph_, node);
    }
    return kernel;
  }

  Blueprint::Subprogram LowerBody(const ir::Subgraph& body) {
    Blueprint::Subprogram subprogram;
    std::vector<bool> on_device;
    for (size_t i = 0; i < body.captures.size(); ++i) {
      // Data is copied once here, and not on every trip through the body.
      on_device.push_back(BelongsOnDevice(body.captures[i]));
      if (body.graph->value(body.graph->captures()[i]).is_constant()) continue;
      subprogram.captures.push_back(SlotOf(body.captures[i], on_device[i]));
    }
    subprogram.blueprint =
        Lowering(*body.graph, target_, missing_).Lower(on_device);
    return subprogram;
  }

  // Whether a node whose step is on the device reads an input there.
  bool ReadsOnDevice(const ir::Node& node, size_t position) {
    const Behavior& behavior = node.op.behavior();
    if (behavior.decides_shape.has(position)) return false;
    if (behavior.on_host.has(position)) return false;
    return node.bodies.empty() || BelongsOnDevice(node.inputs[position]);
  }

  SlotId InputSlot(const ir::Node& node, size_t position, bool on_device) {
    const ValueId input = node.inputs[position];
    if (input == kNoValue) return kNoSlot;
    return SlotOf(input, node.op.behavior().shape_only.has(position)
                             ? IsOnDevice(input)
                             : on_device && ReadsOnDevice(node, position));
  }

  // What comes out of a body or a container may be on either side already.
  bool PassesValuesOn(const ir::Node& node) const {
    return !node.bodies.empty() ||
           std::ranges::any_of(node.inputs, [&](ValueId input) {
             return input != kNoValue && !graph_.fact(input).type.is_tensor();
           });
  }

  void AddStep(ir::NodeId id) {
    const ir::Node& node = graph_.node(id);
    Blueprint::Step step{
        .label = StrCat(node.origin),
        .op = node.op.fields(),
        .on_device = RunsOnDevice(node) && !CountsTokensOnHost(id)};
    if (step.on_device &&
        target_.For(graph_, node).backend == ir::kHostBackend) {
      step.on_device = false;
      missing_.fallen_back.push_back(Escaped(step.label));
    }
    step.kernel = FindKernel(node, step.on_device);
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      step.inputs.push_back(InputSlot(node, i, step.on_device));
    }
    for (const ir::Subgraph& body : node.bodies) {
      step.bodies.push_back(LowerBody(body));
    }
    const bool passes_on = PassesValuesOn(node);
    for (const ValueId output : node.outputs) {
      step.outputs.push_back(output == kNoValue
                                 ? kNoSlot
                                 : Define(output, passes_on
                                                      ? BelongsOnDevice(output)
                                                      : step.on_device));
    }
    blueprint_.steps.push_back(std::move(step));
  }

  const ir::Graph& graph_;
  const ir::Target& target_;
  bool has_device_;
  Missing& missing_;
  std::vector<Place> places_;
  std::set<ir::NodeId> token_counts_;
  Blueprint blueprint_;
};

}  // namespace

Result<Blueprint> Lower(const ir::Graph& graph, const ir::Target& target,
                        std::vector<std::string>* warnings) {
  Missing missing;
  Blueprint blueprint = Lowering(graph, target, missing).Lower({});
  if (warnings != nullptr && !missing.fallen_back.empty()) {
    warnings->push_back(StrCat("these nodes have no ", target.backend,
                               " kernel, and run on the CPU:\n  ",
                               StrJoin(missing.fallen_back, "\n  ")));
  }
  if (missing.nodes.empty()) return blueprint;
  return Status(
      StatusCode::kUnsupported,
      StrCat("some nodes have no kernel:\n  ", StrJoin(missing.nodes, "\n  "),
             AdviseToAdd(missing.labels),
             missing.host_has_all
                 ? "\nthe option cpu_fallback (--cpu-fallback) lets "
                   "them run on the CPU"
                 : ""));
}

}  // namespace tenon::lower
