#include "runtime/executor/body_inference.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "runtime/executor/program.h"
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

// What can be known of a program's slots without running it. A step that would
// fail is no error here: its outputs stay unknown.
class BodyInference {
 public:
  BodyInference(const Program& program, const KernelCall& call,
                int64_t max_rank, int depth = 0)
      : program_(program),
        blueprint_(program.blueprint()),
        call_(call),
        max_rank_(max_rank),
        depth_(depth),
        facts_(blueprint_.slots.size()) {}

  const Fact& fact(SlotId slot) const { return facts_[slot]; }

  void Set(SlotId slot, const Fact& fact) {
    facts_[slot] = fact;
    if (fact.shape && std::ssize(fact.dims()) > max_rank_) facts_[slot] = {};
    facts_[slot].type = blueprint_.slots[slot].type;
  }

  void Infer(size_t index) {
    const Blueprint::Step& step = blueprint_.steps[index];
    const auto infer_body = [&](Body body, std::span<const Fact> given) {
      std::vector<Fact> arguments(given.begin(), given.end());
      for (const SlotId slot : step.bodies[body.index].captures) {
        arguments.push_back(facts_[slot]);
      }
      return BodyInference(program_.body(index, body), call_, max_rank_,
                           depth_ + 1)
          .InferAll(arguments);
    };
    const SmallVector<Fact*> inputs = At(facts_, step.inputs);
    const SmallVector<Fact*> outputs = At(facts_, step.outputs);
    Status status = step.kernel->behavior->relation(
        step.op.get(), {inputs, outputs, infer_body});
    if (status.ok() && CanCompute(index)) status = Compute(index);
    for (const SlotId slot : step.outputs) {
      if (slot != kNoSlot) Set(slot, status.ok() ? facts_[slot] : Fact());
    }
  }

 private:
  template <typename T>
  static SmallVector<T*> At(std::vector<T>& all,
                            std::span<const SlotId> slots) {
    SmallVector<T*> operands;
    for (const SlotId slot : slots) {
      operands.push_back(slot == kNoSlot ? nullptr : &all[slot]);
    }
    return operands;
  }

  std::vector<Fact> InferAll(std::span<const Fact> inputs) {
    for (SlotId slot = 0; slot < std::ssize(facts_); ++slot) {
      const std::optional<Tensor>& constant = blueprint_.slots[slot].constant;
      if (constant) Set(slot, FactOf(*constant));
    }
    for (size_t i = 0; i < inputs.size(); ++i) {
      Set(blueprint_.inputs[i], inputs[i]);
    }
    for (size_t i = 0; i < blueprint_.steps.size(); ++i) {
      if (depth_ <= kDeepestInference) Infer(i);
    }
    std::vector<Fact> outputs;
    outputs.reserve(blueprint_.outputs.size());
    for (const SlotId slot : blueprint_.outputs) {
      Set(slot, facts_[slot]);
      outputs.push_back(facts_[slot]);
    }
    return outputs;
  }

  // Whether the step is shape arithmetic, and all that it needs is known.
  bool CanCompute(size_t index) const {
    if (program_.schedule().steps[index].phase != Schedule::Phase::kEarly) {
      return false;
    }
    const Blueprint::Step& step = blueprint_.steps[index];
    const auto is_sized = [&](SlotId slot) {
      return slot == kNoSlot ||
             (facts_[slot].shape && ToNumbers(facts_[slot].dims()));
    };
    bool known = std::ranges::all_of(step.inputs, is_sized) &&
                 std::ranges::all_of(step.outputs, is_sized);
    ForEachRead(
        step, [&](SlotId slot) { known &= facts_[slot].constant.has_value(); });
    return known;
  }

  Status Compute(size_t index) {
    const Blueprint::Step& step = blueprint_.steps[index];
    const auto shape = [&](SlotId slot) {
      return *ToNumbers(facts_[slot].dims());
    };
    if (step.kernel->behavior->view) {
      facts_[step.outputs[0]].constant =
          facts_[step.inputs[0]].constant->Reshaped(shape(step.outputs[0]));
      return Ok();
    }
    values_.resize(facts_.size());
    for (const SlotId slot : step.inputs) {
      if (slot == kNoSlot) continue;
      values_[slot] = facts_[slot].constant.value_or(
          Tensor::Borrow(facts_[slot].type.element, shape(slot), nullptr));
    }
    bool idle = true;
    for (const SlotId slot : step.outputs) {
      if (slot == kNoSlot) continue;
      TENON_ASSIGN(
          values_[slot],
          Tensor::Allocate(blueprint_.slots[slot].type.element, shape(slot)));
      facts_[slot].constant = values_[slot].tensor();
      idle &= values_[slot].tensor().size() == 0;
    }
    return idle ? Ok() : RunKernel(index);
  }

  Status RunKernel(size_t index) {
    const SmallVector<Value*> inputs =
        At(values_, blueprint_.steps[index].inputs);
    const SmallVector<Value*> outputs =
        At(values_, blueprint_.steps[index].outputs);
    KernelCall call{inputs,       outputs,    Host(),
                    call_.stream, call_.pool, call_.services};
    std::unique_ptr<KernelPlan> plan;
    TENON_TRY(program_.kernel(index)->Reshape(call, plan));
    TENON_ASSIGN(const Buffer scratch,
                 Host().Allocate(plan ? plan->scratch_bytes : 0));
    call.scratch = scratch.get();
    return program_.kernel(index)->Run(call, plan.get());
  }

  const Program& program_;
  const Blueprint& blueprint_;
  const KernelCall& call_;
  int64_t max_rank_;
  int depth_;
  std::vector<Fact> facts_;
  std::vector<Value> values_;  // The operands of what is computed.
};

}  // namespace

Result<Tensor> BlankOutput(const Program& program, size_t step, SlotId output,
                           const KernelCall& call, int64_t max_rank,
                           FunctionRef<const Value&(SlotId)> value_in) {
  BodyInference inference(program, call, max_rank);
  ForEachRead(program.blueprint().steps[step], [&](SlotId slot) {
    const Value& value = value_in(slot);
    inference.Set(slot, value.is_tensor() ? FactOf(value.tensor()) : Fact());
  });
  inference.Infer(step);

  const Fact& fact = inference.fact(output);
  Shape shape;
  for (const Dim dim : fact.shape.value_or(Dims{0})) {
    shape.push_back(dim.is_number() ? dim.number() : 0);
  }
  TENON_ASSIGN(Tensor blank, Tensor::Allocate(fact.type.element, shape));
  std::fill_n(blank.mutable_raw(), blank.bytes(), std::byte{0});
  return blank;
}

}  // namespace tenon
