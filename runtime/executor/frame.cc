#include "runtime/executor/frame.h"

#include <algorithm>
#include <utility>

#include "runtime/executor/context.h"

namespace tenon {
namespace {

using Phase = Schedule::Phase;

// Only the error of a kernel that runs has this.
constexpr const char* kBeforeInputs = "; its inputs are ";

// A body may yield an optional where its loop goes on with a plain value.
Status CheckPresent(const Value& value, ValueType type) {
  if (!value.is_none() || type.optional) return Ok();
  return Invalid("expected ", type, ", but got an empty optional");
}

bool AllTensors(const Value& value, FunctionRef<bool(const Tensor&)> holds) {
  if (value.is_tensor()) return holds(value.tensor());
  return std::ranges::all_of(value.items(), [&](const Value& item) {
    return AllTensors(item, holds);
  });
}

}  // namespace

Status WithInputs(const Status& error, Operands<const Value> inputs) {
  std::string message(error.message());
  const char* before = kBeforeInputs;
  for (const Value* input : inputs) {
    if (input == nullptr) continue;
    message += StrCat(before, *input);
    before = ", ";
  }
  return {error.code(), std::move(message)};
}

Status CheckOnHost(const Value& input) {
  const auto is_on_host = [](const Tensor& tensor) {
    return &tensor.device() == &Host();
  };
  if (input.owning_device() == &Host() || AllTensors(input, is_on_host))
    return Ok();
  return Invalid(
      "the model runs on the CPU, but an input is not in its memory");
}

bool IsFromPlanning(const Status& failure) {
  return failure.code() == StatusCode::kInvalid &&
         failure.message().starts_with("node ") &&
         failure.message().find(kBeforeInputs) == std::string_view::npos;
}

Result<Tensor> RunResources::CopyTo(const Device& device,
                                    const Tensor& tensor) const {
  TENON_ASSIGN(Tensor copy,
               Tensor::Allocate(tensor.type(), tensor.shape(), device));
  TENON_TRY(stream->Copy(copy.mutable_raw(), device, tensor.raw(),
                         tensor.device(), tensor.bytes()));
  return copy;
}

Status RunResources::CopyUnless(FunctionRef<bool(const Tensor&)> may_stay,
                                Value& value, const Device& place) const {
  if (value.owning_device() == &place || AllTensors(value, may_stay))
    return Ok();
  TENON_ASSIGN(value, value.Transform([&](const Tensor& tensor) {
    return may_stay(tensor) ? tensor : CopyTo(place, tensor);
  }));
  return Ok();
}

Frame::Frame(const Program& program, RunResources& resources)
    : program_(program),
      blueprint_(program.blueprint()),
      schedule_(program.schedule()),
      resources_(resources),
      slots_(blueprint_.slots.size()),
      steps_(blueprint_.steps.size()),
      stale_(steps_.size(), 1),
      segments_(schedule_.segments.size()) {
  for (size_t slot = 0; slot < slots_.size(); ++slot) {
    const std::optional<Tensor>& constant = blueprint_.slots[slot].constant;
    if (constant) slots_[slot].value = *constant;
    const Schedule::Slot& facts = schedule_.slots[slot];
    if (facts.in_arena)
      slots_[slot].arena = &arenas_[blueprint_.slots[slot].on_device ? 1 : 0];
    slots_[slot].value_dependent = facts.value_dependent;
    slots_[slot].persistent = facts.persistent;
  }
  for (const SlotId slot : blueprint_.outputs) {
    slots_[schedule_.slots[slot].root].recycler = std::make_unique<Recycler>();
  }
  for (size_t i = 0; i < steps_.size(); ++i) {
    const Blueprint::Step& step = blueprint_.steps[i];
    steps_[i].kernel = program.kernel(i);
    steps_[i].phase = schedule_.steps[i].phase;
    steps_[i].on_device = step.on_device;
    steps_[i].bodies.resize(step.bodies.size());
    for (const SlotId slot : step.inputs) {
      if (slot != kNoSlot && !blueprint_.slots[slot].constant)
        slots_[slot].readers.push_back(i);
    }
  }
  ListOperands();
  if (blueprint_.make_device_runner != nullptr)
    device_ = blueprint_.make_device_runner(*this);
}

void Frame::ListOperands() {
  size_t count = 0;
  for (const Blueprint::Step& step : blueprint_.steps)
    count += step.inputs.size() + step.outputs.size();
  operands_.resize(count);
  // A slot is made at most once, and released at most once.
  listed_slots_.resize(2 * slots_.size());
  Value** operand = operands_.data();
  const auto values = [&](std::span<const SlotId> slots) {
    Value** const first = operand;
    for (const SlotId slot : slots)
      *operand++ = slot == kNoSlot ? nullptr : &slots_[slot].value;
    return Operands<Value>(first, operand);
  };
  SlotId* listed = listed_slots_.data();
  const auto present = [&](std::span<const SlotId> slots) {
    SlotId* const first = listed;
    listed = std::ranges::remove_copy(slots, first, kNoSlot).out;
    return std::span<const SlotId>(first, listed);
  };
  for (size_t i = 0; i < steps_.size(); ++i) {
    steps_[i].inputs = values(blueprint_.steps[i].inputs);
    steps_[i].outputs = values(blueprint_.steps[i].outputs);
    steps_[i].output_slots = present(blueprint_.steps[i].outputs);
    steps_[i].releases = present(schedule_.steps[i].releases);
  }
}

Status Frame::Run(std::span<const Value> inputs, std::vector<Value>& outputs,
                  PreallocatedOutputs* preallocated) {
  preallocated_ = preallocated;
  Status status = Bind(blueprint_.inputs, inputs);
  if (status.ok()) status = RunSegments(outputs);
  CountNeededBytes();
  if (status.ok()) {
    for (const SlotId slot : blueprint_.inputs) Release(slot);
    for (const SlotId slot : blueprint_.outputs) Release(slot);
  } else {
    for (SlotId slot = 0; slot < std::ssize(slots_); ++slot) Release(slot);
  }
  return status;
}

// A body may run many times, and counts with the most that it needed.
void Frame::CountNeededBytes() {
  const int64_t run = resources_.finished_runs;
  if (std::exchange(counted_run_, run) != run) counted_bytes_ = 0;
  const size_t bytes = std::max(counted_bytes_, arena_bytes_ + recycled_bytes_);
  resources_.needed_bytes += bytes - std::exchange(counted_bytes_, bytes);
  arena_bytes_ = recycled_bytes_ = 0;
}

void Frame::ReleaseMemory() {
  arenas_[0].Release();
  for (size_t slot = 0; slot < slots_.size(); ++slot) {
    if (slots_[slot].recycler != nullptr && !blueprint_.slots[slot].on_device)
      slots_[slot].recycler->Release();
  }
  for (const Step& step : steps_) {
    for (const std::unique_ptr<Frame>& body : step.bodies) {
      if (body != nullptr) body->ReleaseMemory();
    }
  }
}

Status Frame::Bind(std::span<const SlotId> slots,
                   std::span<const Value> values) {
  if (values.size() != slots.size()) {
    return Internal("a program of ", slots.size(), " inputs was given ",
                    values.size());
  }
  for (size_t i = 0; i < slots.size(); ++i) {
    TENON_TRY(CheckPresent(values[i], blueprint_.slots[slots[i]].type));
    slots_[slots[i]].value = values[i];
    TENON_TRY(device_ != nullptr ? device_->PlaceInput(slots[i])
                                 : CheckOnHost(values[i]));
    TENON_TRY(NoteChanges(slots[i]));
  }
  return Ok();
}

Status Frame::RunSegments(std::vector<Value>& outputs) {
  for (size_t segment = 0; segment < segments_.size(); ++segment) {
    TENON_TRY(PlanSegment(segment));
    const auto [begin, end] = schedule_.segments[segment];
    if (preallocated_ != nullptr) {
      TENON_TRY(preallocated_->AfterPlanning(
          end,
          [&](SlotId slot) -> const Value& { return slots_[slot].value; }));
    }
    for (size_t i = begin; i < end;) {
      size_t next = i + 1;
      if (steps_[i].on_device) {
        TENON_ASSIGN(next, device_->RunFrom(i));
      } else if (steps_[i].phase != Phase::kEarly) {
        TENON_TRY(RunAlone(i));
      }
      for (; i < next; ++i) {
        for (const SlotId slot : steps_[i].releases) Release(slot);
      }
    }
  }
  outputs.clear();
  for (const SlotId slot : blueprint_.outputs) {
    outputs.push_back(slots_[slot].value);
  }
  return Ok();
}

Status Frame::RunAlone(size_t index) {
  Status status = resources_.observer ? RunObservedStep(index) : RunStep(index);
  return status.ok() ? status : status.At(blueprint_.steps[index].label);
}

Status Frame::RunObservedStep(size_t index) {
  StepObserver& observer = *resources_.observer;
  TENON_TRY(observer.MayGoOn());
  observer.BeforeStep();
  TENON_TRY(RunStep(index));
  if (observer.TimesSteps()) TENON_TRY(resources_.stream->Synchronize());
  observer.AfterStep(blueprint_.steps[index], steps_[index].inputs,
                     steps_[index].outputs);
  return Ok();
}

Status Frame::RunStep(size_t index, bool queue) {
  const Step& step = steps_[index];
  const bool dynamic = step.phase == Phase::kDynamic;
  const Kernel* kernel = step.kernel;

  if (kernel == nullptr && dynamic) {
    *step.outputs[0] = *step.inputs[0];
  } else if (kernel == nullptr) {
    const Tensor& source = step.inputs[0]->tensor();
    step.outputs[0]->tensor().Bind(source.raw(), source.owner());
  } else {
    TENON_TRY(BindOutputs(index));
    const Status status =
        step.idle || !queue ? Ok() : kernel->Run(Call(index), step.plan.get());
    if (!status.ok()) {
      // An error from within a body already names the step at fault.
      return step.bodies.empty() ? WithInputs(status, step.inputs) : status;
    }
  }

  if (!resources_.strings.status.ok()) return resources_.strings.status;
  if (dynamic) TENON_TRY(AdoptOutputs(index));
  for (const SlotId slot : step.output_slots) {
    if (dynamic || slots_[slot].value_dependent) TENON_TRY(NoteChanges(slot));
  }
  return Ok();
}

Status Frame::BindOutputs(size_t index) {
  for (const SlotId slot : steps_[index].output_slots) {
    Tensor& tensor = slots_[slot].value.tensor();
    if (steps_[index].phase == Phase::kDynamic) {
      // A tensor of no type, for the kernel to assign.
      slots_[slot].value = Tensor();
    } else if (const Arena* arena = slots_[slot].arena) {
      tensor.Bind(arena->at(slots_[slot].offset));
    } else if (tensor.raw() != nullptr) {
      continue;  // A range gives its caches their memory before it starts.
    } else if (std::byte* const preallocated =
                   preallocated_ == nullptr
                       ? nullptr
                       : preallocated_->MemoryFor(slot, tensor,
                                                  steps_[index].inputs)) {
      tensor.Bind(preallocated);
    } else {
      Recycler* const recycler = slots_[slot].recycler.get();
      if (recycler != nullptr && !steps_[index].on_device)
        recycled_bytes_ += tensor.bytes();
      TENON_ASSIGN(const Buffer buffer,
                   recycler != nullptr
                       ? recycler->Allocate(tensor.bytes(), tensor.device())
                       : tensor.device().Allocate(tensor.bytes()));
      tensor.Bind(buffer.get(), buffer);
    }
  }
  return Ok();
}

// A kernel that assigns its outputs may pass on any tensor that it was given.
// One that is borrowed may lie in the arena, which the next segment reuses.
// A kernel that never ran its body leaves alone the outputs that depend on it.
Status Frame::AdoptOutputs(size_t index) {
  const auto value_in = [&](SlotId slot) -> const Value& {
    return slots_[slot].value;
  };
  for (const SlotId slot : blueprint_.steps[index].outputs) {
    if (slot == kNoSlot) continue;
    const Device& place = program_.place(blueprint_.slots[slot].on_device);
    Value& value = slots_[slot].value;
    TENON_TRY(CheckPresent(value, blueprint_.slots[slot].type));
    if (value.is_tensor() && value.tensor().type() == ElementType::kUndefined) {
      const auto& bodies = blueprint_.steps[index].bodies;
      if (bodies.empty()) {
        return Internal("the kernel left an output unassigned");
      }
      TENON_ASSIGN(value,
                   bodies[0].blank_output(program_, index, slot, Call(index),
                                          resources_.limits.rank, value_in));
    }
    const auto may_stay = [&](const Tensor& tensor) {
      return &tensor.device() == &place && tensor.owner() != nullptr;
    };
    TENON_TRY(resources_.CopyUnless(may_stay, value, place));
  }
  return Ok();
}

// A tensor keeps its shape, for steps that read only that and for the next run.
void Frame::Release(SlotId slot) {
  if (slots_[slot].persistent) return;
  Value& value = slots_[slot].value;
  if (value.is_tensor()) {
    value.tensor().Bind(nullptr);
  } else {
    value = Value();
  }
}

KernelCall Frame::Call(size_t index) {
  const Step& step = steps_[index];
  const bool on_device = step.on_device;
  running_ = index;
  return {.inputs = step.inputs,
          .outputs = step.outputs,
          .device = program_.place(on_device),
          .stream = *resources_.stream,
          .pool = resources_.pool,
          .services = *this,
          .scratch = arenas_[on_device ? 1 : 0].at(step.scratch.offset)};
}

Status Frame::RunBody(Body body, std::span<const Value> inputs,
                      std::vector<Value>& outputs) {
  if (resources_.observer) TENON_TRY(resources_.observer->MayGoOn());
  std::unique_ptr<Frame>& frame = steps_[running_].bodies[body.index];
  if (frame == nullptr) {
    frame = std::make_unique<Frame>(program_.body(running_, body), resources_);
  }
  std::vector<Value> arguments(inputs.begin(), inputs.end());
  for (const SlotId slot :
       blueprint_.steps[running_].bodies[body.index].captures) {
    arguments.push_back(slots_[slot].value);
  }
  return frame->Run(arguments, outputs);
}

std::string_view Frame::KeepString(std::string_view text) {
  // Past the budget it is left empty, and the run fails as the step ends.
  RunResources::Strings& strings = resources_.strings;
  strings.bytes += sizeof(std::string) + text.size();
  if (strings.status.ok())
    strings.status = strings.claim.RaiseTo(strings.bytes);
  return strings.status.ok() ? strings.kept.emplace_front(text)
                             : std::string_view();
}

Result<Tensor> Frame::MoveTo(const Device& device, const Tensor& tensor) {
  if (&tensor.device() == &device) return tensor;
  return resources_.CopyTo(device, tensor);
}

}  // namespace tenon
