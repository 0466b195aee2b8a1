// Runs a compiled model whose shapes and arena were planned when it was built.
// What is left depends on the machine: the kernels' Create and Reshape, and so
// their scratch space, which follows the arena.

#include <algorithm>
#include <mutex>
#include <utility>

#include "runtime/base/allocation_failure.h"
#include "runtime/compiled/compiled_program.h"
#include "runtime/executor/context.h"
#include "runtime/executor/executable.h"
#include "runtime/executor/packed_weights.h"
#include "runtime/executor/recycler.h"
#include "runtime/platform/fork.h"

namespace tenon {
namespace {

using printed::Place;

// Its size never changes, which takes far less code than a vector.
template <typename T>
using Array = std::unique_ptr<T[]>;

class FixedProgram final : public LoadedProgram, private KernelServices {
 public:
  explicit FixedProgram(const printed::ProgramTables& tables)
      : tables_(tables), slots_(tables.graphs.back().slots) {
    tables.declare(signature_);
  }

  Status Create(WeightReader& weights, int threads);

  const Signature& signature() const override { return signature_; }
  Result<std::vector<Value>> Run(std::span<const Value> arguments) override;

 private:
  struct Step {
    const printed::Operation* operation;
    std::string_view label;
    std::span<const SlotId> inputs;
    std::span<const SlotId> outputs;
    std::unique_ptr<Kernel> kernel;
  };

  // The state of one run at a time.
  struct Context {
    Array<Value> values;     // By slot.
    Array<Value*> operands;  // Each step's inputs, and then its outputs.
    Array<std::unique_ptr<KernelPlan>> plans;
    Array<Recycler> recyclers;  // By output.
    Buffer arena;
    std::unique_ptr<Context> next_idle;
  };

  Status ReadSlots(WeightReader& weights);
  Status CreateKernel(Step& step, PackedWeights& packer, int* readers);
  Status Plan(Context& context);
  Status RunIn(Context& context, std::span<const Value> arguments,
               std::span<Value> outputs);
  // `operands` moves on to the next step's.
  KernelCall Call(const Step& step, Value* const*& operands,
                  std::byte* scratch);

  // The compiler leaves bodies, strings and devices to the executor.
  Status RunBody(Body /*body*/, std::span<const Value> /*inputs*/,
                 std::vector<Value>& /*outputs*/) override {
    return Internal("the step has no body");
  }
  std::string_view KeepString(std::string_view /*text*/) override { return {}; }
  Result<Tensor> MoveTo(const Device& /*host*/, const Tensor& tensor) override {
    return tensor;
  }

  const printed::ProgramTables& tables_;
  const std::span<const printed::SlotRow> slots_;
  Signature signature_;
  std::unique_ptr<ThreadPool> pool_;
  std::unique_ptr<Stream> stream_;  // The host's has no state.
  std::vector<printed::Operation> operations_;
  Array<Value> values_;  // By slot. Only constants have elements.
  std::span<const SlotId> outputs_;
  Array<Step> step_array_;
  std::span<Step> steps_;
  std::unique_ptr<Context> idle_;  // ForkSafeMutex guards the list.
};

Status FixedProgram::ReadSlots(WeightReader& weights) {
  values_ = std::make_unique<Value[]>(slots_.size());
  Value* value = values_.get();
  for (const printed::SlotRow& slot : slots_) {
    const Shape shape = tables_.ShapeOf(slot);
    // This machine's addresses may be shorter than the compiler's.
    TENON_TRY(CheckedBytes(slot.type.element, shape).status());
    *value++ = slot.place == Place::kWeights
                   ? weights.NumbersAt(slot.type.element, shape, slot.offset)
                   : Tensor::Borrow(slot.type.element, shape, nullptr);
  }
  return weights.status();
}

Status FixedProgram::Create(WeightReader& weights, int threads) {
  TENON_ASSIGN(pool_, StartThreads(threads));
  TENON_ASSIGN(stream_, Host().CreateStream());
  operations_ = tables_.MakeOperations(weights);
  TENON_TRY(ReadSlots(weights));

  const printed::GraphTables& graph = tables_.graphs.back();
  const size_t count = std::ranges::count(graph.steps, printed::kEnd) - 1;
  step_array_ = std::make_unique<Step[]>(count);
  steps_ = {step_array_.get(), count};
  const auto readers = std::make_unique<int[]>(slots_.size());
  printed::StepReader rows(graph);
  rows.TakeSlots();
  outputs_ = rows.TakeSlots();
  for (Step& step : steps_) {
    step = {&operations_[rows.TakeIndex()], rows.TakeLabel(), rows.TakeSlots(),
            rows.TakeSlots()};
    for (const SlotId slot : step.inputs) {
      if (slot != kNoSlot) ++readers[slot];
    }
  }

  const ThreadPool::KeepAwake awake(*pool_);
  PackedWeights packer(nullptr);
  for (Step& step : steps_)
    TENON_TRY(CreateKernel(step, packer, readers.get()).At(step.label));
  return Ok();
}

// A constant is let go once the last of its `readers` has packed it.
Status FixedProgram::CreateKernel(Step& step, PackedWeights& packer,
                                  int* readers) {
  const size_t count = step.inputs.size();
  const auto facts = std::make_unique<Fact[]>(count);
  const auto inputs = std::make_unique<const Fact*[]>(count);
  for (size_t i = 0; i < count; ++i) {
    const SlotId slot = step.inputs[i];
    if (slot == kNoSlot) continue;
    facts[i].type = slots_[slot].type;
    if (slots_[slot].place == Place::kWeights)
      facts[i] = Fact::Of(values_[slot].tensor());
    inputs[i] = &facts[i];
  }
  InputSet packed;
  KernelSetup setup{
      {inputs.get(), count}, Host(), *pool_, Host(), packer, packed};
  TENON_ASSIGN(step.kernel,
               step.operation->factory(step.operation->op.get(), setup));
  for (size_t i = 0; i < count; ++i) {
    if (packed.has(i) && --readers[step.inputs[i]] == 0)
      values_[step.inputs[i]].tensor().Bind(nullptr);
  }
  return Ok();
}

KernelCall FixedProgram::Call(const Step& step, Value* const*& operands,
                              std::byte* scratch) {
  Value* const* const inputs = operands;
  Value* const* const outputs = inputs + step.inputs.size();
  operands = outputs + step.outputs.size();
  return {.inputs = {inputs, outputs},
          .outputs = {outputs, operands},
          .device = Host(),
          .stream = *stream_,
          .pool = *pool_,
          .services = *this,
          .scratch = scratch};
}

Status FixedProgram::Plan(Context& context) {
  context.values = std::make_unique<Value[]>(slots_.size());
  std::copy_n(values_.get(), slots_.size(), context.values.get());
  context.operands =
      std::make_unique<Value*[]>(tables_.graphs.back().steps.size());
  context.plans =
      std::make_unique<std::unique_ptr<KernelPlan>[]>(steps_.size());
  context.recyclers = std::make_unique<Recycler[]>(outputs_.size());

  size_t scratch_bytes = 0;
  Value** next = context.operands.get();
  std::unique_ptr<KernelPlan>* plan = context.plans.get();
  for (const Step& step : steps_) {
    Value* const* operands = next;
    for (const auto slots : {step.inputs, step.outputs}) {
      for (const SlotId slot : slots)
        *next++ = slot == kNoSlot ? nullptr : &context.values[slot];
    }
    TENON_TRY(step.kernel->Reshape(Call(step, operands, nullptr), *plan)
                  .At(step.label));
    if (*plan) scratch_bytes = std::max(scratch_bytes, (*plan)->scratch_bytes);
    ++plan;
  }
  TENON_ASSIGN(context.arena,
               Host().Allocate(tables_.arena_bytes + scratch_bytes));
  return Ok();
}

Status FixedProgram::RunIn(Context& context, std::span<const Value> arguments,
                           std::span<Value> outputs) {
  const ThreadPool::KeepAwake awake(*pool_);
  if (context.arena == nullptr) TENON_TRY(Plan(context));
  for (const Value& argument : arguments) TENON_TRY(CheckOnHost(argument));
  for (size_t i = 0; i < outputs.size(); ++i) {
    Tensor& tensor = (outputs[i] = values_[outputs_[i]]).tensor();
    TENON_ASSIGN(
        const Buffer buffer,
        tables_.recycle != nullptr
            ? (context.recyclers[i].*tables_.recycle)(tensor.bytes(), Host())
            : Host().Allocate(tensor.bytes()));
    tensor.Bind(buffer.get(), buffer);
  }
  Value* value = context.values.get();
  for (const printed::SlotRow& slot : slots_) {
    Tensor& tensor = value++->tensor();
    if (slot.place == Place::kArena) {
      tensor.Bind(context.arena.get() + slot.offset);
    } else if (slot.place != Place::kWeights) {
      const Value* const values =
          slot.place == Place::kInput ? arguments.data() : outputs.data();
      tensor.Bind(values[slot.offset].tensor().raw());
    }
  }

  Value* const* operands = context.operands.get();
  const std::unique_ptr<KernelPlan>* plan = context.plans.get();
  for (const Step& step : steps_) {
    const KernelCall call =
        Call(step, operands, context.arena.get() + tables_.arena_bytes);
    const Status status = step.kernel->Run(call, plan++->get());
    if (!status.ok()) return WithInputs(status, call.inputs).At(step.label);
  }
  return Ok();
}

Result<std::vector<Value>> FixedProgram::Run(std::span<const Value> arguments) {
  std::unique_ptr<Context> context;
  {
    const std::scoped_lock lock(ForkSafeMutex());
    if (idle_ != nullptr) {
      context = std::move(idle_);
      idle_ = std::move(context->next_idle);
    }
  }
  std::vector<Value> outputs;
  Status status = OrOutOfMemory([&] {
    if (context == nullptr) context = std::make_unique<Context>();
    outputs = std::vector<Value>(outputs_.size());
    return RunIn(*context, arguments, outputs);
  });
  if (status.code() == StatusCode::kOutOfMemory) return status;
  const std::scoped_lock lock(ForkSafeMutex());
  context->next_idle = std::move(idle_);
  idle_ = std::move(context);
  if (!status.ok()) return status;
  return outputs;
}

}  // namespace

CompiledProgram::Loaded StartWithFixedShapes(const CompiledProgram& program,
                                             WeightReader& weights,
                                             const ModelOptions& options) {
  auto fixed = std::make_unique<FixedProgram>(*program.tables);
  TENON_TRY(fixed->Create(weights, options.threads));
  return fixed;
}

}  // namespace tenon
