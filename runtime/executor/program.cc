#include "runtime/executor/program.h"

#include <algorithm>
#include <utility>

#include "runtime/executor/packed_weights.h"

namespace tenon {
namespace {

// Whether the relation accepts what Create is about to be shown. It may not: a
// step that cannot run still loads if it is in a body, which may never run.
bool AcceptsConstants(const Blueprint::Step& step,
                      Operands<const Fact> inputs) {
  std::vector<Fact> facts(step.outputs.size());
  SmallVector<Fact*> outputs(facts.size());
  for (size_t i = 0; i < facts.size(); ++i) {
    if (step.outputs[i] != kNoSlot) outputs[i] = &facts[i];
  }
  const auto no_body = [](Body /*body*/, std::span<const Fact> /*inputs*/) {
    return Internal("the step has no body");
  };
  return step.kernel->behavior
      ->relation(step.op.get(), {inputs, outputs, no_body})
      .ok();
}

}  // namespace

struct Program::Loading {
  ThreadPool& pool;
  const Allocator& allocator;
  int64_t spare_bytes;
  PackedWeights packed;
};

Program::Program(Blueprint blueprint, const Device& device)
    : blueprint_(std::move(blueprint)),
      schedule_(MakeSchedule(blueprint_)),
      device_(device) {}

Result<std::unique_ptr<const Program>> Program::Create(
    Blueprint blueprint, const Device& device, ThreadPool& pool,
    const Limits& limits, const Allocator& allocator, WeightPacker* store) {
  Loading loading = {pool, allocator, limits.constant_bytes,
                     PackedWeights(store)};
  return Create(std::move(blueprint), device, loading);
}

Result<std::unique_ptr<const Program>> Program::Create(Blueprint blueprint,
                                                       const Device& device,
                                                       Loading& loading) {
  std::unique_ptr<Program> program(new Program(std::move(blueprint), device));
  TENON_TRY(program->CreateSteps(loading));
  TENON_TRY(program->UploadConstants());
  return program;
}

std::unique_ptr<const Program> Program::Select(
    std::span<const size_t> outputs) const {
  Blueprint part = {.slots = blueprint_.slots,
                    .inputs = blueprint_.inputs,
                    .make_device_runner = blueprint_.make_device_runner};
  std::vector<bool> needed(part.slots.size());
  for (const size_t output : outputs)
    needed[part.outputs.emplace_back(blueprint_.outputs[output])] = true;
  std::vector<const Step*> borrowed;
  for (size_t i = blueprint_.steps.size(); i-- > 0;) {
    const Blueprint::Step& step = blueprint_.steps[i];
    if (std::ranges::none_of(step.outputs, [&](SlotId slot) {
          return slot != kNoSlot && needed[slot];
        }))
      continue;
    ForEachRead(step, [&](SlotId slot) { needed[slot] = true; });
    // Also those of which it reads only the shape.
    for (const SlotId slot : step.inputs) {
      if (slot != kNoSlot) needed[slot] = true;
    }
    part.steps.push_back(step);
    borrowed.push_back(&StepAt(i));
  }
  std::ranges::reverse(part.steps);
  std::unique_ptr<Program> program(new Program(std::move(part), device_));
  program->borrowed_.assign(borrowed.rbegin(), borrowed.rend());
  return program;
}

Status Program::CreateSteps(Loading& loading) {
  std::vector<int> readers(blueprint_.slots.size());
  for (const Blueprint::Step& step : blueprint_.steps) {
    ForEachRead(step, [&](SlotId slot) { ++readers[slot]; });
  }
  for (const SlotId slot : blueprint_.outputs) ++readers[slot];

  for (Blueprint::Step& step : blueprint_.steps) {
    const int64_t reuses = loading.packed.reuses();
    const Result<InputSet> packed = CreateStep(step, readers, loading);
    TENON_TRY(packed.status().At(step.label));
    for (size_t i = 0; i < step.inputs.size(); ++i) {
      if (!packed->has(i)) continue;
      Tensor& constant = *blueprint_.slots[step.inputs[i]].constant;
      if (--readers[step.inputs[i]] == 0) {
        constant.Bind(nullptr);
      } else if (loading.packed.reuses() == reuses) {
        loading.spare_bytes -= static_cast<int64_t>(constant.bytes());
      }
    }
  }
  return Ok();
}

Result<InputSet> Program::CreateStep(Blueprint::Step& step,
                                     std::span<const int> readers,
                                     Loading& loading) {
  Step& created = steps_.emplace_back();
  for (Blueprint::Subprogram& body : step.bodies) {
    TENON_ASSIGN(created.bodies.emplace_back(),
                 Create(std::move(body.blueprint), device_, loading));
  }
  if (step.kernel->behavior->view) return InputSet();

  std::vector<Fact> facts(step.inputs.size());
  std::vector<const Fact*> inputs(step.inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (step.inputs[i] == kNoSlot) continue;
    const Blueprint::Slot& slot = blueprint_.slots[step.inputs[i]];
    facts[i] = slot.constant ? Fact::Of(*slot.constant) : Fact{slot.type};
    // Small ones may decide a shape, and are not worth hiding.
    constexpr size_t kSmallBytes = 4096;
    if (loading.spare_bytes < 0 && readers[step.inputs[i]] > 1 &&
        slot.constant && slot.constant->bytes() > kSmallBytes)
      facts[i].constant.reset();
    inputs[i] = &facts[i];
  }
  if (step.bodies.empty() && !AcceptsConstants(step, inputs)) {
    for (Fact& fact : facts) fact = {fact.type};
  }
  InputSet packed;
  KernelSetup setup{inputs,         place(step.on_device),
                    loading.pool,   loading.allocator,
                    loading.packed, packed};
  TENON_ASSIGN(created.kernel, step.kernel->create(step.op.get(), setup));
  return packed;
}

Status Program::UploadConstants() {
  TENON_ASSIGN(const std::unique_ptr<Stream> stream, device_.CreateStream());
  for (Blueprint::Slot& slot : blueprint_.slots) {
    if (!slot.on_device || !slot.constant || slot.constant->raw() == nullptr) {
      continue;
    }
    const Tensor source = *slot.constant;
    TENON_ASSIGN(slot.constant,
                 Tensor::Allocate(source.type(), source.shape(), device_));
    TENON_TRY(stream->Copy(slot.constant->mutable_raw(), device_, source.raw(),
                           Host(), source.bytes()));
  }
  return stream->Synchronize();
}

}  // namespace tenon
