// The part of a Frame that works only when shapes change.

#include <algorithm>

#include "runtime/executor/frame.h"

namespace tenon {
namespace {

using Phase = Schedule::Phase;

// A subprogram finds its own shapes when it runs, so this gives only types.
std::vector<Fact> OutputTypes(const Blueprint& body) {
  std::vector<Fact> facts(body.outputs.size());
  for (size_t i = 0; i < facts.size(); ++i) {
    facts[i].type = body.slots[body.outputs[i]].type;
  }
  return facts;
}

}  // namespace

Status Frame::NoteChanges(SlotId slot) {
  Slot& state = slots_[slot];
  if (!blueprint_.slots[slot].type.is_tensor()) return Ok();
  const Tensor& tensor = state.value.tensor();
  TENON_TRY(CheckRankLimit(tensor.rank(), resources_.limits));
  if (!schedule_.slots[slot].value_dependent) {
    NoteShape(slot);
  } else if (state.assumed.raw() == nullptr || state.assumed != tensor) {
    TENON_ASSIGN(state.assumed, tensor.Clone());
    state.changed = ++now_;
  }
  return Ok();
}

void Frame::NoteShape(SlotId slot) {
  Slot& state = slots_[slot];
  const Tensor& tensor = state.value.tensor();
  if (state.changed != kNever && state.assumed.shape() == tensor.shape()) {
    return;
  }
  state.assumed = Tensor::Borrow(tensor.type(), tensor.shape(), nullptr);
  state.changed = ++now_;
}

Status Frame::PlanSegment(size_t index) {
  Segment& segment = segments_[index];
  if (segment.planned != now_) {
    const auto [begin, end] = schedule_.segments[index];
    for (size_t i = begin; i < end; ++i) {
      if (!IsStale(i)) continue;
      segment.laid_out[0] = false;
      if (blueprint_.steps[i].on_device) {
        segment.laid_out[1] = false;
        device_->BeforePlanning(i);
      }
      TENON_TRY(PlanStep(i).At(blueprint_.steps[i].label));
    }
    for (const bool on_device : {false, true}) {
      if (!segment.laid_out[on_device ? 1 : 0]) LayOut(index, on_device);
    }
    segment.planned = now_;
  }
  TENON_TRY(arenas_[0].Reserve(Host(), segment.bytes[0]));
  return arenas_[1].Reserve(program_.device(), segment.bytes[1]);
}

bool Frame::IsStale(size_t index) const {
  const Time planned = steps_[index].planned;
  return planned == kNever ||
         std::ranges::any_of(blueprint_.steps[index].inputs, [&](SlotId slot) {
           return slot != kNoSlot && slots_[slot].changed > planned;
         });
}

Status Frame::PlanStep(size_t index) {
  Step& step = steps_[index];
  const Phase phase = schedule_.steps[index].phase;
  step.planned = kNever;
  step.scratch_offset = 0;
  TENON_TRY(InferShapes(index));

  step.idle = phase != Phase::kDynamic &&
              std::ranges::all_of(step.outputs, [](const Value* output) {
                return output == nullptr || output->tensor().size() == 0;
              });
  const Kernel* kernel = program_.kernel(index);
  if (kernel != nullptr && !step.idle) {
    TENON_TRY(kernel->Reshape(Call(index), step.plan));
  }
  if (phase == Phase::kEarly) {
    // Between segments nothing lives in the arena, so its start is free.
    if (step.plan) {
      TENON_TRY(arenas_[0].Reserve(Host(), step.plan->scratch_bytes));
    }
    TENON_TRY(RunStep(index));
  }
  step.planned = now_;
  return Ok();
}

Status Frame::InferShapes(size_t index) {
  const Blueprint::Step& step = blueprint_.steps[index];
  const Behavior& behavior = *step.kernel->behavior;

  std::vector<Fact> facts(step.inputs.size() + step.outputs.size());
  SmallVector<const Fact*> inputs(step.inputs.size());
  SmallVector<Fact*> outputs(step.outputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (step.inputs[i] == kNoSlot) continue;
    const Tensor& tensor = slots_[step.inputs[i]].value.tensor();
    facts[i].type = blueprint_.slots[step.inputs[i]].type;
    if (facts[i].type.is_tensor()) facts[i].shape = ToDims(tensor.shape());
    if (behavior.decides_shape.has(i)) facts[i].constant = tensor;
    inputs[i] = &facts[i];
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (step.outputs[i] != kNoSlot) outputs[i] = &facts[inputs.size() + i];
  }
  const auto infer_body = [&](Body body, std::span<const Fact> /*inputs*/) {
    return OutputTypes(program_.body(index, body).blueprint());
  };
  TENON_TRY(behavior.relation(step.op.get(), {inputs, outputs, infer_body}));
  if (schedule_.steps[index].phase == Phase::kDynamic) return Ok();

  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i] == nullptr) continue;
    const std::optional<Shape> shape =
        outputs[i]->shape ? ToNumbers(outputs[i]->dims()) : std::nullopt;
    if (!shape) {
      return Invalid("the size of output ", i, ", ", *outputs[i],
                     ", cannot be computed; an extent may be too large");
    }
    const Blueprint::Slot& slot = blueprint_.slots[step.outputs[i]];
    TENON_TRY(CheckRankLimit(shape->size(), resources_.limits));
    TENON_TRY(CheckedBytes(slot.type.element, *shape).status());
    slots_[step.outputs[i]].value = Tensor::Borrow(
        slot.type.element, *shape, nullptr, program_.place(slot.on_device));
    NoteShape(step.outputs[i]);
  }
  return Ok();
}

void Frame::LayOut(size_t index, bool on_device) {
  ArenaPlanner planner;
  const auto [begin, end] = schedule_.segments[index];
  for (size_t i = begin; i < end; ++i) {
    if (schedule_.steps[i].phase == Phase::kEarly) continue;
    const Blueprint::Step& step = blueprint_.steps[i];
    for (const SlotId slot : step.outputs) {
      if (slot == kNoSlot || !schedule_.slots[slot].in_arena ||
          blueprint_.slots[slot].on_device != on_device)
        continue;
      const size_t last_use = schedule_.slots[slot].last_use;
      const SlotId reused = slot == step.outputs[0] ? FindReusable(i) : kNoSlot;
      if (reused == kNoSlot) {
        slots_[slot].offset =
            planner.Place(slots_[slot].value.tensor().bytes(), i, last_use);
      } else {
        slots_[slot].offset = slots_[reused].offset;
        planner.Extend(slots_[slot].offset, last_use);
      }
    }
    const KernelPlan* plan = steps_[i].plan.get();
    if (step.on_device == on_device && plan != nullptr &&
        plan->scratch_bytes > 0 && !steps_[i].idle) {
      steps_[i].scratch_offset = planner.Place(plan->scratch_bytes, i, i);
    }
  }
  segments_[index].laid_out[on_device ? 1 : 0] = true;
  segments_[index].bytes[on_device ? 1 : 0] = planner.bytes();
}

// The root of an input that dies at this step and that its first output may
// overwrite, provided that no other input is a view of the same memory.
SlotId Frame::FindReusable(size_t index) const {
  const Blueprint::Step& step = blueprint_.steps[index];
  const Behavior& behavior = *step.kernel->behavior;
  // A cache that is the first input becomes the first output.
  const InputSet reusable = {behavior.reusable.bits |
                             (behavior.cache.bits & 1)};
  const Tensor& output = steps_[index].outputs[0]->tensor();
  const auto root_of = [&](size_t input) {
    const SlotId slot = step.inputs[input];
    return slot == kNoSlot ? kNoSlot : schedule_.slots[slot].root;
  };
  for (size_t i = 0; i < step.inputs.size(); ++i) {
    const SlotId root = root_of(i);
    if (root == kNoSlot || !reusable.has(i)) continue;
    const Tensor& input = steps_[index].inputs[i]->tensor();
    bool free = schedule_.slots[root].in_arena &&
                schedule_.slots[root].last_use == index &&
                input.type() == output.type() && input.size() == output.size();
    for (size_t other = 0; other < step.inputs.size(); ++other) {
      free &= root_of(other) != root || reusable.has(other);
    }
    if (free) return root;
  }
  return kNoSlot;
}

}  // namespace tenon
