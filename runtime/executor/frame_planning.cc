// The part of a Frame that works only when shapes change.

#include <algorithm>
#include <utility>

#include "runtime/executor/frame.h"

namespace tenon {
namespace {

using Phase = Schedule::Phase;

// A block that grows by a little, as a decoder's mask does with each
// token, gets so many spare bytes. The arena is then seldom laid out again.
constexpr size_t kSlack = 4096;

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
  if (!state.value_dependent) {
    NoteShape(slot);
  } else if (state.assumed.raw() == nullptr || state.assumed != tensor) {
    TENON_ASSIGN(state.assumed, tensor.Clone());
    MarkReadersStale(slot);
  }
  return Ok();
}

void Frame::NoteShape(SlotId slot) {
  Slot& state = slots_[slot];
  const Tensor& tensor = state.value.tensor();
  if (state.assumed.type() != ElementType::kUndefined &&
      state.assumed.shape() == tensor.shape()) {
    return;
  }
  state.assumed = Tensor::Borrow(tensor.type(), tensor.shape(), nullptr);
  MarkReadersStale(slot);
}

void Frame::MarkReadersStale(SlotId slot) {
  for (const size_t reader : slots_[slot].readers) stale_[reader] = 1;
}

Status Frame::PlanSegment(size_t index) {
  Segment& segment = segments_[index];
  const auto [begin, end] = schedule_.segments[index];
  for (size_t i = begin; i < end; ++i) {
    if (stale_[i] == 0) continue;
    if (steps_[i].on_device) {
      segment.laid_out[1] = false;
      device_->BeforePlanning(i);
    }
    // The layout stays invalid if planning fails.
    const bool was_laid_out = std::exchange(segment.laid_out[0], false);
    const size_t offset = std::exchange(steps_[i].scratch.offset, 0);
    TENON_TRY(PlanStep(i).At(blueprint_.steps[i].label));
    steps_[i].scratch.offset = offset;
    stale_[i] = 0;
    segment.laid_out[0] = was_laid_out && FitsHostLayout(i);
  }
  for (const bool on_device : {false, true}) {
    if (!segment.laid_out[on_device ? 1 : 0]) LayOut(index, on_device);
  }
  arena_bytes_ = std::max(arena_bytes_, segment.bytes[0]);
  TENON_TRY(arenas_[0].Reserve(Host(), segment.bytes[0]));
  return arenas_[1].Reserve(program_.device(), segment.bytes[1]);
}

Status Frame::PlanStep(size_t index) {
  Step& step = steps_[index];
  const Phase phase = step.phase;
  TENON_TRY(InferShapes(index));

  step.idle = phase != Phase::kDynamic &&
              std::ranges::all_of(step.outputs, [](const Value* output) {
                return output == nullptr || output->tensor().size() == 0;
              });
  if (step.kernel != nullptr && !step.idle) {
    TENON_TRY(step.kernel->Reshape(Call(index), step.plan));
  }
  if (phase == Phase::kEarly) {
    // Between segments nothing lives in the arena, so its start is free.
    if (step.plan) {
      TENON_TRY(arenas_[0].Reserve(Host(), step.plan->scratch_bytes));
    }
    TENON_TRY(RunStep(index));
  }
  return Ok();
}

Status Frame::InferShapes(size_t index) {
  const Blueprint::Step& step = blueprint_.steps[index];
  const Behavior& behavior = *step.kernel->behavior;
  const Step& state = steps_[index];
  // Other steps have only plain tensors.
  const bool is_dynamic = state.phase == Phase::kDynamic;

  std::vector<Fact> facts(step.inputs.size() + step.outputs.size());
  SmallVector<const Fact*> inputs(step.inputs.size());
  SmallVector<Fact*> outputs(step.outputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (state.inputs[i] == nullptr) continue;
    const Tensor& tensor = state.inputs[i]->tensor();
    facts[i].type = is_dynamic ? blueprint_.slots[step.inputs[i]].type
                               : ValueType{tensor.type()};
    if (facts[i].type.is_tensor()) facts[i].shape = ToDims(tensor.shape());
    if (behavior.decides_shape.has(i)) facts[i].constant = tensor;
    inputs[i] = &facts[i];
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (state.outputs[i] != nullptr) outputs[i] = &facts[inputs.size() + i];
  }
  const auto infer_body = [&](Body body, std::span<const Fact> /*inputs*/) {
    return OutputTypes(program_.body(index, body).blueprint());
  };
  TENON_TRY(behavior.relation(step.op.get(), {inputs, outputs, infer_body}));
  if (is_dynamic) return Ok();

  for (size_t i = 0, present = 0; i < outputs.size(); ++i) {
    if (outputs[i] == nullptr) continue;
    const SlotId id = state.output_slots[present++];
    const std::optional<Shape> shape =
        outputs[i]->shape ? ToNumbers(outputs[i]->dims()) : std::nullopt;
    if (!shape) {
      return Invalid("the size of output ", i, ", ", *outputs[i],
                     ", cannot be computed; an extent may be too large");
    }
    const Blueprint::Slot& slot = blueprint_.slots[id];
    TENON_TRY(CheckRankLimit(shape->size(), resources_.limits));
    TENON_TRY(CheckedBytes(slot.type.element, *shape).status());
    slots_[id].value = Tensor::Borrow(slot.type.element, *shape, nullptr,
                                      program_.place(slot.on_device));
    NoteShape(id);
  }
  return Ok();
}

size_t Frame::ScratchBytes(size_t index) const {
  const Step& step = steps_[index];
  return step.plan == nullptr || step.idle ? 0 : step.plan->scratch_bytes;
}

// Whether a step that has a new plan can keep its blocks of the host's arena.
bool Frame::FitsHostLayout(size_t index) const {
  const Step& step = steps_[index];
  if (step.phase == Phase::kEarly) return true;
  const auto fits = [](const Block& block, size_t bytes) {
    return bytes <= block.room && block.room - bytes <= kSlack;
  };
  for (const SlotId slot : step.output_slots) {
    const Slot& state = slots_[slot];
    if (state.arena != &arenas_[0]) continue;
    if (&state.value == step.outputs[0] && FindReusable(index) != state.reused)
      return false;
    if (state.reused == kNoSlot && !fits(state, state.value.tensor().bytes()))
      return false;
  }
  return step.on_device || fits(step.scratch, ScratchBytes(index));
}

void Frame::LayOut(size_t index, bool on_device) {
  ArenaPlanner planner;
  const auto place = [&](Block& block, size_t bytes, size_t now,
                         size_t last_use) {
    const bool creeps = !on_device && block.room > 0 && bytes != block.room &&
                        bytes + kSlack >= block.room &&
                        bytes <= block.room + kSlack;
    block.room = creeps ? bytes + kSlack : bytes;
    block.offset = planner.Place(block.room, now, last_use);
  };
  const auto [begin, end] = schedule_.segments[index];
  for (size_t i = begin; i < end; ++i) {
    if (schedule_.steps[i].phase == Phase::kEarly) continue;
    const Blueprint::Step& step = blueprint_.steps[i];
    for (const SlotId slot : step.outputs) {
      if (slot == kNoSlot || !schedule_.slots[slot].in_arena ||
          blueprint_.slots[slot].on_device != on_device)
        continue;
      const size_t last_use = schedule_.slots[slot].last_use;
      Slot& state = slots_[slot];
      state.reused = slot == step.outputs[0] ? FindReusable(i) : kNoSlot;
      if (state.reused == kNoSlot) {
        place(state, state.value.tensor().bytes(), i, last_use);
      } else {
        state.offset = slots_[state.reused].offset;
        planner.Extend(state.offset, last_use);
      }
    }
    if (step.on_device != on_device) continue;
    if (const size_t bytes = ScratchBytes(i); bytes > 0) {
      place(steps_[i].scratch, bytes, i, i);
    } else {
      steps_[i].scratch = {};
    }
  }
  segments_[index].laid_out[on_device ? 1 : 0] = true;
  segments_[index].bytes[on_device ? 1 : 0] = planner.bytes();
}

SlotId Frame::FindReusable(size_t index) const {
  return tenon::FindReusable(blueprint_, schedule_, index, steps_[index].inputs,
                             steps_[index].outputs);
}

}  // namespace tenon
