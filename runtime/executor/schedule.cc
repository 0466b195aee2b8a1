#include "runtime/executor/schedule.h"

#include <algorithm>

namespace tenon {
namespace {

using Phase = Schedule::Phase;

void ForEachOutput(const Blueprint::Step& step,
                   FunctionRef<void(SlotId)> visit) {
  for (const SlotId slot : step.outputs) {
    if (slot != kNoSlot) visit(slot);
  }
}

void ForEachDecider(const Blueprint::Step& step,
                    FunctionRef<void(SlotId)> visit) {
  for (size_t i = 0; i < step.inputs.size(); ++i) {
    if (step.inputs[i] != kNoSlot &&
        step.kernel->behavior->decides_shape.has(i)) {
      visit(step.inputs[i]);
    }
  }
}

class Scheduler {
 public:
  explicit Scheduler(const Blueprint& blueprint)
      : blueprint_(blueprint), steps_(blueprint.steps) {
    schedule_.steps.resize(steps_.size());
    schedule_.slots.resize(blueprint.slots.size());
  }

  Schedule Make() && {
    FindDynamicSteps();
    FindEarlySteps();
    FindSegments();
    FindLifetimes();
    return std::move(schedule_);
  }

 private:
  void FindDynamicSteps() {
    const auto is_container = [&](SlotId slot) {
      return slot != kNoSlot && !blueprint_.slots[slot].type.is_tensor();
    };
    for (size_t i = 0; i < steps_.size(); ++i) {
      if (steps_[i].kernel->behavior->sizes_outputs ||
          std::ranges::any_of(steps_[i].inputs, is_container) ||
          std::ranges::any_of(steps_[i].outputs, is_container)) {
        schedule_.steps[i].phase = Phase::kDynamic;
      }
    }
  }

  // For each step, whether its outputs follow from shapes and constants alone.
  // Strings do not count: their bytes last only for one run.
  std::vector<bool> StepsThatFollowFromShapes() const {
    std::vector<bool> steps(steps_.size());
    std::vector<bool> slots(blueprint_.slots.size());
    for (size_t i = 0; i < steps_.size(); ++i) {
      bool follows = schedule_.steps[i].phase == Phase::kNormal &&
                     !steps_[i].kernel->behavior->random &&
                     !steps_[i].on_device;
      ForEachRead(steps_[i], [&](SlotId slot) {
        follows &= slots[slot] || blueprint_.slots[slot].constant.has_value();
      });
      ForEachOutput(steps_[i], [&](SlotId slot) {
        slots[slot] = follows && blueprint_.slots[slot].type.element !=
                                     ElementType::kString;
      });
      steps[i] = follows;
    }
    return steps;
  }

  // Only what some shape depends on runs early, since its results are kept.
  void FindEarlySteps() {
    const std::vector<bool> follows = StepsThatFollowFromShapes();
    const auto watch = [&](SlotId slot) {
      schedule_.slots[slot].value_dependent = true;
    };
    for (size_t i = steps_.size(); i-- > 0;) {
      bool needed = false;
      ForEachOutput(steps_[i], [&](SlotId slot) {
        needed |= schedule_.slots[slot].value_dependent;
      });
      ForEachDecider(steps_[i], watch);
      if (!needed || !follows[i]) continue;
      schedule_.steps[i].phase = Phase::kEarly;
      ForEachRead(steps_[i], watch);
      ForEachOutput(steps_[i], [&](SlotId slot) {
        schedule_.slots[slot].persistent = true;
      });
    }
  }

  void FindSegments() {
    // The first step before which each slot's contents are ready.
    std::vector<size_t> ready(blueprint_.slots.size());
    size_t begin = 0;
    const auto cut = [&](size_t end) {
      if (end > begin) schedule_.segments.push_back({begin, end});
      begin = end;
    };
    size_t first_on_device = steps_.size();
    for (size_t i = 0; i < steps_.size(); ++i) {
      ForEachDecider(steps_[i], [&](SlotId slot) {
        if (ready[slot] <= begin) return;
        // If it can, the cut leaves a device's work in one piece.
        cut(ready[slot] <= first_on_device ? std::min(i, first_on_device) : i);
      });
      if (steps_[i].on_device) first_on_device = std::min(first_on_device, i);
      const Phase phase = schedule_.steps[i].phase;
      if (phase == Phase::kEarly) continue;
      ForEachOutput(steps_[i], [&](SlotId slot) { ready[slot] = i + 1; });
      if (phase == Phase::kDynamic) cut(i + 1);
    }
    cut(steps_.size());
  }

  void FindLifetimes() {
    std::vector<Schedule::Slot>& slots = schedule_.slots;
    std::vector<size_t> last_read(slots.size());
    for (size_t slot = 0; slot < slots.size(); ++slot) {
      slots[slot].root = static_cast<SlotId>(slot);
      slots[slot].persistent |= blueprint_.slots[slot].constant.has_value();
    }
    for (size_t i = 0; i < steps_.size(); ++i) {
      if (steps_[i].kernel->behavior->view) {
        slots[steps_[i].outputs[0]].root = slots[steps_[i].inputs[0]].root;
      }
      const auto touch = [&](SlotId slot) {
        last_read[slot] = slots[slots[slot].root].last_use = i;
      };
      ForEachRead(steps_[i], [&](SlotId slot) {
        touch(slot);
        slots[slot].read_in_place |= !steps_[i].is_transfer();
      });
      ForEachOutput(steps_[i], touch);
    }
    for (const SlotId slot : blueprint_.outputs) {
      last_read[slot] = slots[slots[slot].root].last_use = steps_.size();
    }
    for (const auto [begin, end] : schedule_.segments) {
      for (size_t i = begin; i < end; ++i) {
        if (schedule_.steps[i].phase != Phase::kNormal) continue;
        ForEachOutput(steps_[i], [&](SlotId slot) {
          slots[slot].in_arena =
              slots[slot].root == slot && slots[slot].last_use < end;
        });
      }
    }
    for (size_t slot = 0; slot < slots.size(); ++slot) {
      if (slots[slot].persistent || slots[slots[slot].root].in_arena ||
          last_read[slot] >= steps_.size()) {
        continue;
      }
      schedule_.steps[last_read[slot]].releases.push_back(
          static_cast<SlotId>(slot));
    }
  }

  const Blueprint& blueprint_;
  const std::vector<Blueprint::Step>& steps_;
  Schedule schedule_;
};

}  // namespace

Schedule MakeSchedule(const Blueprint& blueprint) {
  return Scheduler(blueprint).Make();
}

SlotId FindReusable(const Blueprint& blueprint, const Schedule& schedule,
                    size_t index, Operands<const Value> inputs,
                    Operands<Value> outputs) {
  const Blueprint::Step& step = blueprint.steps[index];
  const Behavior& behavior = *step.kernel->behavior;
  // A cache that is the first input becomes the first output.
  const InputSet reusable = {behavior.reusable.bits |
                             (behavior.cache.bits & 1)};
  if (reusable.bits == 0) return kNoSlot;
  const Tensor& output = outputs[0]->tensor();
  const auto root_of = [&](size_t input) {
    const SlotId slot = step.inputs[input];
    return slot == kNoSlot ? kNoSlot : schedule.slots[slot].root;
  };
  for (size_t i = 0; i < step.inputs.size(); ++i) {
    const SlotId root = root_of(i);
    if (root == kNoSlot || !reusable.has(i)) continue;
    const Tensor& input = inputs[i]->tensor();
    bool free = schedule.slots[root].in_arena &&
                schedule.slots[root].last_use == index &&
                input.type() == output.type() && input.size() == output.size();
    for (size_t other = 0; other < step.inputs.size(); ++other) {
      free &= root_of(other) != root || reusable.has(other);
    }
    if (free) return root;
  }
  return kNoSlot;
}

void ForEachRead(const Blueprint::Step& step, FunctionRef<void(SlotId)> visit) {
  for (size_t i = 0; i < step.inputs.size(); ++i) {
    if (step.inputs[i] != kNoSlot &&
        !step.kernel->behavior->shape_only.has(i)) {
      visit(step.inputs[i]);
    }
  }
  for (const Blueprint::Subprogram& body : step.bodies) {
    for (const SlotId slot : body.captures) visit(slot);
  }
}

}  // namespace tenon
