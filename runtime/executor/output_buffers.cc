#include "runtime/executor/output_buffers.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "runtime/executor/preallocated_outputs.h"
#include "runtime/executor/schedule.h"

namespace tenon {
namespace {

using Bytes = std::span<const std::byte>;

uintptr_t Address(const void* data) {
  return reinterpret_cast<uintptr_t>(data);
}

bool Overlap(Bytes a, Bytes b) {
  return std::max(Address(a.data()), Address(b.data())) <
         std::min(Address(a.data()) + a.size(), Address(b.data()) + b.size());
}

void ListMemory(std::span<const Value> values, std::vector<Bytes>& memory) {
  for (const Value& value : values) {
    if (value.is_tensor()) {
      memory.emplace_back(value.tensor().raw(), value.tensor().bytes());
    } else {
      ListMemory(value.items(), memory);
    }
  }
}

// For each slot, the one that it continues as a cache, if that has no other
// reader.
std::vector<SlotId> CachesBehind(const Blueprint& blueprint) {
  std::vector<int> readers(blueprint.slots.size());
  for (const SlotId slot : blueprint.outputs) ++readers[slot];
  for (const Blueprint::Step& step : blueprint.steps)
    ForEachRead(step, [&](SlotId slot) { ++readers[slot]; });
  std::vector<SlotId> caches(blueprint.slots.size(), kNoSlot);
  for (const Blueprint::Step& step : blueprint.steps) {
    const InputSet cache = step.kernel->behavior->cache;
    for (size_t i = 0, next = cache.has(0) ? 0 : 1;
         i < step.inputs.size() && next < step.outputs.size(); ++i) {
      if (!cache.has(i)) continue;
      const SlotId past = step.inputs[i], present = step.outputs[next++];
      if (past != kNoSlot && present != kNoSlot && readers[past] == 1)
        caches[present] = past;
    }
  }
  return caches;
}

Status CheckBuffer(Bytes buffer, ValueType type, OutputBuffers earlier) {
  if (!type.is_tensor() || type.element == ElementType::kString) {
    return Invalid("a buffer cannot hold a value of type ", type);
  }
  if (!IsAligned(buffer.data(), type.element)) {
    return Invalid("its buffer is not aligned for ", type);
  }
  for (const Bytes other : earlier) {
    if (other.data() != nullptr && Overlap(buffer, other)) {
      return Invalid("its buffer overlaps that of another output");
    }
  }
  return Ok();
}

// For each slot, how many steps must be planned before its shape is known. A
// step that sizes its own outputs must have run, as it has once the next is
// planned.
std::vector<size_t> StepsUntilShapes(const Program& program) {
  const Blueprint& blueprint = program.blueprint();
  std::vector<size_t> steps(blueprint.slots.size());
  for (size_t i = 0; i < blueprint.steps.size(); ++i) {
    const bool dynamic =
        program.schedule().steps[i].phase == Schedule::Phase::kDynamic;
    for (const SlotId slot : blueprint.steps[i].outputs) {
      if (slot != kNoSlot) steps[slot] = i + (dynamic ? 2 : 1);
    }
  }
  return steps;
}

}  // namespace

// Checks each buffer as soon as its output has a shape, and holds back the
// memory until then.
class BufferRunner::CheckedOutputs final : public PreallocatedOutputs {
 public:
  CheckedOutputs(const BufferRunner& runner, std::span<const Value> arguments,
                 const OutputTargets& targets)
      : PreallocatedOutputs(runner.executable_.program()),
        executable_(runner.executable_),
        outputs_(runner.outputs_),
        arguments_(arguments),
        targets_(targets),
        buffers_(targets.buffers) {
    for (size_t i = 0; i < buffers_.size(); ++i) {
      if (buffers_[i].data() != nullptr) unchecked_.push_back(i);
    }
    if (!unchecked_.empty()) ListMemory(arguments, inputs_);
  }

  Status AfterPlanning(size_t end,
                       FunctionRef<const Value&(SlotId)> value_in) override {
    const Blueprint& blueprint = executable_.program().blueprint();
    for (const size_t output : std::exchange(unchecked_, {})) {
      if (outputs_[output].steps_until_shape > end) {
        unchecked_.push_back(output);
        continue;
      }
      TENON_TRY(Check(output, value_in(blueprint.outputs[output]).tensor()));
      const auto overlaps = std::ranges::count_if(inputs_, [&](Bytes input) {
        return Overlap(buffers_[output], input);
      });
      if (overlaps == 0) {
        held_back_.push_back(output);
      } else if (overlaps == 1 && IsOwnCache(output)) {
        OfferBuffer(output);
      }
    }
    if (!unchecked_.empty()) return Ok();
    for (const size_t output : std::exchange(held_back_, {}))
      OfferBuffer(output);
    return Ok();
  }

  // One that has a buffer is copied there straight from where it is.
  OutputPlace PlaceOf(size_t output) const override {
    return buffers_[output].data() != nullptr ? OutputPlace::kWhereComputed
                                              : WantedPlace(output);
  }

  Status AfterRun(std::span<Value> outputs, Stream& stream) override {
    for (const size_t output : unchecked_)
      TENON_TRY(Check(output, outputs[output].tensor()));
    for (size_t i = 0; i < buffers_.size(); ++i) {
      std::byte* const buffer = buffers_[i].data();
      Tensor& tensor = outputs[i].tensor();
      if (buffer == nullptr || Holds(i, outputs[i])) continue;
      TENON_TRY(stream.Copy(buffer, DeviceOf(i), tensor.raw(), tensor.device(),
                            tensor.bytes()));
      tensor =
          Tensor::Borrow(tensor.type(), tensor.shape(), buffer, DeviceOf(i));
    }
    return Ok();
  }

 private:
  OutputPlace WantedPlace(size_t output) const {
    return targets_.places.empty() ? OutputPlace::kHost
                                   : targets_.places[output];
  }

  // Of its buffer.
  const Device& DeviceOf(size_t output) const {
    return executable_.program().place(WantedPlace(output) !=
                                       OutputPlace::kHost);
  }

  void OfferBuffer(size_t output) {
    Preallocate(output, buffers_[output], &DeviceOf(output) != &Host());
  }

  bool IsOwnCache(size_t output) const {
    const std::optional<size_t> past = outputs_[output].cache;
    if (!past) return false;
    const Tensor& cache = arguments_[*past].tensor();
    return cache.raw() == buffers_[output].data() && cache.size() > 0;
  }

  Status Check(size_t output, const Tensor& tensor) const {
    const size_t bytes = buffers_[output].size();
    Status status;
    if (tensor.bytes() > bytes) {
      status = Invalid("its buffer has ", bytes, " bytes, but ", tensor,
                       " takes ", tensor.bytes());
    } else if (targets_.check) {
      status = targets_.check(output, tensor);
    }
    return status.At("output \"",
                     executable_.signature().outputs()[output].name, "\"");
  }

  const Executable& executable_;
  std::span<const Output> outputs_;
  std::span<const Value> arguments_;
  const OutputTargets& targets_;
  OutputBuffers buffers_;
  std::vector<Bytes> inputs_;  // The memory of each tensor in the arguments.
  // Positions of outputs.
  std::vector<size_t> unchecked_;
  std::vector<size_t> held_back_;
};

bool IsAligned(const void* data, ElementType type) {
  // A complex number is aligned like its parts.
  const bool complex =
      type == ElementType::kComplex64 || type == ElementType::kComplex128;
  return Address(data) % (SizeOf(type) / (complex ? 2 : 1)) == 0;
}

BufferRunner::BufferRunner(Executable& executable) : executable_(executable) {
  const Blueprint& blueprint = executable.program().blueprint();
  const std::vector<size_t> steps = StepsUntilShapes(executable.program());
  const std::vector<SlotId> caches = CachesBehind(blueprint);
  for (const SlotId slot : blueprint.outputs) {
    Output& output = outputs_.emplace_back(steps[slot]);
    if (caches[slot] == kNoSlot) continue;
    const auto input = std::ranges::find(blueprint.inputs, caches[slot]);
    if (input != blueprint.inputs.end())
      output.cache = input - blueprint.inputs.begin();
  }
}

Result<std::vector<Value>> BufferRunner::Run(std::span<const Value> arguments,
                                             const OutputTargets& targets,
                                             StepObserver* observer) const {
  const OutputBuffers buffers = targets.buffers;
  const std::vector<ValueInfo>& infos = executable_.signature().outputs();
  for (size_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i].data() == nullptr) continue;
    TENON_TRY(CheckBuffer(buffers[i], infos[i].type, buffers.first(i))
                  .At("output \"", infos[i].name, "\""));
  }
  CheckedOutputs preallocated(*this, arguments, targets);
  return executable_.Run(arguments, &preallocated, observer);
}

}  // namespace tenon
