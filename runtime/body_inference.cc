#include "runtime/body_inference.h"

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "runtime/fact.h"

namespace tenon {
namespace {

// The contents of a tensor are out of reach on a device, and gone once packed.
Fact FactOf(const Tensor& tensor) {
  Fact fact = Fact::Of(tensor);
  if (&tensor.device() != &Host() || tensor.raw() == nullptr) {
    fact.constant.reset();
  }
  return fact;
}

void InferStep(const Program& program, size_t index, std::vector<Fact>& facts);

std::vector<Fact> InferProgram(const Program& program,
                               std::span<const Fact> inputs) {
  const Blueprint& blueprint = program.blueprint();
  std::vector<Fact> facts(blueprint.slots.size());
  for (size_t slot = 0; slot < facts.size(); ++slot) {
    const std::optional<Tensor>& constant = blueprint.slots[slot].constant;
    if (constant) facts[slot] = FactOf(*constant);
  }
  for (size_t i = 0; i < inputs.size(); ++i) {
    const SlotId slot = blueprint.inputs[i];
    facts[slot] = inputs[i];
    facts[slot].type = blueprint.slots[slot].type;
  }
  for (size_t i = 0; i < blueprint.steps.size(); ++i) {
    InferStep(program, i, facts);
  }
  std::vector<Fact> outputs;
  outputs.reserve(blueprint.outputs.size());
  for (const SlotId slot : blueprint.outputs) outputs.push_back(facts[slot]);
  return outputs;
}

// A step that would fail is no error, since it does not run. Nothing is known
// of the shapes of its outputs.
void InferStep(const Program& program, size_t index, std::vector<Fact>& facts) {
  const Blueprint::Step& step = program.blueprint().steps[index];
  SmallVector<const Fact*> inputs;
  SmallVector<Fact*> outputs;
  for (const SlotId slot : step.inputs) {
    inputs.push_back(slot == kNoSlot ? nullptr : &facts[slot]);
  }
  for (const SlotId slot : step.outputs) {
    outputs.push_back(slot == kNoSlot ? nullptr : &facts[slot]);
  }
  const auto infer_body = [&](Body body, std::span<const Fact> given) {
    std::vector<Fact> arguments(given.begin(), given.end());
    for (const SlotId slot : step.bodies[body.index].captures) {
      arguments.push_back(facts[slot]);
    }
    return InferProgram(program.body(index, body), arguments);
  };
  const Status status = step.kernel->behavior->relation(
      step.op.get(), {inputs, outputs, infer_body});
  for (const SlotId slot : step.outputs) {
    if (slot == kNoSlot) continue;
    facts[slot].type = program.blueprint().slots[slot].type;
    if (!status.ok()) facts[slot].shape.reset();
  }
}

}  // namespace

Result<Tensor> BlankOutput(const Program& program, size_t step, SlotId output,
                           FunctionRef<const Value&(SlotId)> value_in) {
  const Blueprint& blueprint = program.blueprint();
  std::vector<Fact> facts(blueprint.slots.size());
  ForEachRead(blueprint.steps[step], [&](SlotId slot) {
    const Value& value = value_in(slot);
    if (value.is_tensor()) facts[slot] = FactOf(value.tensor());
    facts[slot].type = blueprint.slots[slot].type;
  });
  InferStep(program, step, facts);

  Shape shape;
  for (const Dim dim : facts[output].shape.value_or(Dims{0})) {
    shape.push_back(dim.is_number() ? dim.number() : 0);
  }
  TENON_ASSIGN(Tensor blank,
               Tensor::Allocate(facts[output].type.element, shape));
  std::fill_n(blank.mutable_raw(), blank.bytes(), std::byte{0});
  return blank;
}

}  // namespace tenon
