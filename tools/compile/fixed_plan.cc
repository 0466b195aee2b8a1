#include "tools/compile/fixed_plan.h"

#include <algorithm>
#include <utility>

#include "runtime/base/limits.h"
#include "runtime/executor/arena.h"
#include "runtime/executor/schedule.h"

namespace tenon::compile {
namespace {

using printed::Place;

// As SlotRow::offset has room for.
constexpr size_t kMostArenaBytes = size_t{1} << 47;

std::optional<Shape> FixedShapeOf(const ValueInfo& info,
                                  std::optional<int64_t> batch) {
  if (!info.shape) return std::nullopt;
  Shape shape;
  for (const DimInfo& dim : *info.shape) {
    const std::optional<int64_t> size =
        dim.size || !shape.empty() ? dim.size : batch;
    if (!size) return std::nullopt;
    shape.push_back(*size);
  }
  return shape;
}

class Planner {
 public:
  explicit Planner(const Blueprint& blueprint)
      : blueprint_(blueprint), schedule_(MakeSchedule(blueprint)) {
    plan_.slots.resize(blueprint.slots.size());
  }

  std::optional<FixedPlan> Plan(const Signature& signature,
                                std::optional<int64_t> batch) && {
    if (!HasPlainSteps() || !PlacePorts(signature, batch)) return std::nullopt;
    for (size_t i = 0; i < blueprint_.steps.size(); ++i) {
      if (!InferShapes(blueprint_.steps[i])) return std::nullopt;
      PlaceOutputs(i);
    }
    // Weights are freed as they are packed.
    for (FixedPlan::Slot& slot : plan_.slots) slot.blank.tensor().Bind(nullptr);
    plan_.arena_bytes = arena_.bytes();
    if (plan_.arena_bytes > kMostArenaBytes) return std::nullopt;
    return std::move(plan_);
  }

 private:
  bool IsConstant(SlotId slot) const {
    return blueprint_.slots[slot].constant.has_value();
  }
  SlotId RootOf(SlotId slot) const { return schedule_.slots[slot].root; }

  bool HasPlainSteps() const {
    for (SlotId id = 0; id < std::ssize(blueprint_.slots); ++id) {
      const ValueType type = blueprint_.slots[id].type;
      if (!type.is_tensor() || type.element == ElementType::kString)
        return false;
      if (!IsConstant(id) &&
          (schedule_.slots[id].value_dependent || IsConstant(RootOf(id))))
        return false;
    }
    for (size_t i = 0; i < blueprint_.steps.size(); ++i) {
      if (schedule_.steps[i].phase != Schedule::Phase::kNormal ||
          !blueprint_.steps[i].bodies.empty())
        return false;
    }
    return blueprint_.make_device_runner == nullptr;
  }

  bool SetShape(SlotId slot, const std::optional<Shape>& shape) {
    const ElementType type = blueprint_.slots[slot].type.element;
    if (!shape || !CheckRankLimit(shape->size(), Limits()).ok() ||
        !CheckedBytes(type, *shape).ok())
      return false;
    plan_.slots[slot].blank = Tensor::Borrow(type, *shape, nullptr);
    return true;
  }

  bool PlacePorts(const Signature& signature, std::optional<int64_t> batch) {
    for (size_t i = 0; i < blueprint_.slots.size(); ++i) {
      if (const std::optional<Tensor>& constant = blueprint_.slots[i].constant)
        plan_.slots[i].blank = *constant;
    }
    for (size_t i = 0; i < blueprint_.inputs.size(); ++i) {
      const SlotId slot = blueprint_.inputs[i];
      plan_.slots[slot] = {.place = Place::kInput, .offset = i};
      if (!SetShape(slot, FixedShapeOf(signature.inputs()[i], batch)))
        return false;
    }
    for (size_t i = 0; i < blueprint_.outputs.size(); ++i) {
      const SlotId root = RootOf(blueprint_.outputs[i]);
      if (IsConstant(root) || plan_.slots[root].place != Place::kOpen)
        return false;
      plan_.slots[root] = {.place = Place::kOutput, .offset = i};
    }
    return true;
  }

  bool InferShapes(const Blueprint::Step& step) {
    const Behavior& behavior = *step.kernel->behavior;
    std::vector<Fact> facts(step.inputs.size() + step.outputs.size());
    SmallVector<const Fact*> inputs(step.inputs.size());
    SmallVector<Fact*> outputs(step.outputs.size());
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (step.inputs[i] == kNoSlot) continue;
      const Tensor& tensor = plan_.slots[step.inputs[i]].blank.tensor();
      facts[i] = {{tensor.type()}, ToDims(tensor.shape())};
      if (behavior.decides_shape.has(i)) facts[i].constant = tensor;
      inputs[i] = &facts[i];
    }
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (step.outputs[i] != kNoSlot) outputs[i] = &facts[inputs.size() + i];
    }
    const auto no_body = [](Body /*body*/, std::span<const Fact> /*inputs*/) {
      return Internal("the step has no body");
    };
    if (!behavior.relation(step.op.get(), {inputs, outputs, no_body}).ok())
      return false;
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (outputs[i] != nullptr &&
          !(outputs[i]->shape &&
            SetShape(step.outputs[i], ToNumbers(outputs[i]->dims()))))
        return false;
    }
    return true;
  }

  SmallVector<Value*> BlanksOf(const std::vector<SlotId>& slots) {
    SmallVector<Value*> blanks;
    for (const SlotId slot : slots)
      blanks.push_back(slot == kNoSlot ? nullptr : &plan_.slots[slot].blank);
    return blanks;
  }

  void PlaceOutputs(size_t index) {
    const Blueprint::Step& step = blueprint_.steps[index];
    const SmallVector<Value*> inputs = BlanksOf(step.inputs);
    const SmallVector<Value*> outputs = BlanksOf(step.outputs);
    bool has_elements = false;
    for (const SlotId id : step.outputs) {
      if (id == kNoSlot) continue;
      FixedPlan::Slot& slot = plan_.slots[id];
      has_elements |= slot.blank.tensor().size() > 0;
      if (!schedule_.slots[id].in_arena) {
        slot.place = plan_.slots[RootOf(id)].place;
        slot.offset = plan_.slots[RootOf(id)].offset;
        continue;
      }
      const size_t last_use = schedule_.slots[id].last_use;
      const SlotId reused = id == step.outputs[0]
                                ? FindReusable(blueprint_, schedule_, index,
                                               Operands<Value>(inputs), outputs)
                                : kNoSlot;
      slot.place = Place::kArena;
      if (reused == kNoSlot) {
        slot.offset =
            arena_.Place(slot.blank.tensor().bytes(), index, last_use);
      } else {
        slot.offset = plan_.slots[reused].offset;
        arena_.Extend(slot.offset, last_use);
      }
    }
    plan_.step_runs.push_back(has_elements && !step.kernel->behavior->view);
  }

  const Blueprint& blueprint_;
  const Schedule schedule_;
  ArenaPlanner arena_;
  FixedPlan plan_;
};

}  // namespace

std::optional<FixedPlan> PlanAhead(const Blueprint& blueprint,
                                   const Signature& signature,
                                   std::optional<int64_t> batch) {
  return Planner(blueprint).Plan(signature, batch);
}

}  // namespace tenon::compile
