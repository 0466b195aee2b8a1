#include "runtime/output_buffers.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "runtime/output_offers.h"
#include "runtime/schedule.h"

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

bool OverlapsAny(Bytes buffer, std::span<const Value> values) {
  return std::ranges::any_of(values, [&](const Value& value) {
    return value.is_tensor()
               ? Overlap(buffer, {value.tensor().raw(), value.tensor().bytes()})
               : OverlapsAny(buffer, value.items());
  });
}

// The input that an output continues as a cache, if nothing else reads it.
std::optional<size_t> CacheBehind(const Blueprint& blueprint, size_t output) {
  const SlotId present = blueprint.outputs[output];
  SlotId past = kNoSlot;
  for (const Blueprint::Step& step : blueprint.steps) {
    const InputSet cache = step.kernel->behavior->cache;
    for (size_t i = 0, next = 1; cache.bits != 0 && i < step.inputs.size();
         ++i) {
      if (cache.has(i) && next < step.outputs.size() &&
          step.outputs[next++] == present)
        past = step.inputs[i];
    }
  }
  const auto input = std::ranges::find(blueprint.inputs, past);
  if (input == blueprint.inputs.end()) return std::nullopt;
  int64_t readers = std::ranges::count(blueprint.outputs, past);
  for (const Blueprint::Step& step : blueprint.steps)
    ForEachRead(step, [&](SlotId slot) { readers += slot == past ? 1 : 0; });
  if (readers > 1) return std::nullopt;
  return input - blueprint.inputs.begin();
}

bool IsOwnCache(Bytes buffer, size_t output, const Blueprint& blueprint,
                std::span<const Value> arguments) {
  const std::optional<size_t> past = CacheBehind(blueprint, output);
  return past && arguments[*past].is_tensor() &&
         arguments[*past].tensor().raw() == buffer.data() &&
         !OverlapsAny(buffer, arguments.first(*past)) &&
         !OverlapsAny(buffer, arguments.subspan(*past + 1));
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

// Checks each buffer as soon as its output has a shape, and holds back the
// offers until then.
class CheckedOffers final : public OutputOffers {
 public:
  CheckedOffers(const Executable& executable, std::span<const Value> arguments,
                OutputBuffers buffers, const ShapeCheck& check)
      : OutputOffers(executable.program()),
        executable_(executable),
        arguments_(arguments),
        buffers_(buffers),
        check_(check),
        steps_until_shapes_(StepsUntilShapes(executable.program())) {
    for (size_t i = 0; i < buffers.size(); ++i) {
      if (buffers[i].data() != nullptr) unchecked_.push_back(i);
    }
  }

  Status AfterPlanning(size_t end,
                       FunctionRef<const Value&(SlotId)> value_in) override {
    const Blueprint& blueprint = executable_.program().blueprint();
    for (const size_t output : std::exchange(unchecked_, {})) {
      const SlotId slot = blueprint.outputs[output];
      if (steps_until_shapes_[slot] > end) {
        unchecked_.push_back(output);
        continue;
      }
      TENON_TRY(Check(output, value_in(slot).tensor()));
      if (!OverlapsAny(buffers_[output], arguments_)) {
        held_back_.push_back(output);
      } else if (IsOwnCache(buffers_[output], output, blueprint, arguments_)) {
        Offer(output, buffers_[output]);
      }
    }
    if (!unchecked_.empty()) return Ok();
    for (const size_t output : std::exchange(held_back_, {}))
      Offer(output, buffers_[output]);
    return Ok();
  }

  // Checks those that only the end of the run has sized.
  Status AfterRun(std::span<const Value> outputs) const {
    for (const size_t output : unchecked_)
      TENON_TRY(Check(output, outputs[output].tensor()));
    return Ok();
  }

 private:
  Status Check(size_t output, const Tensor& tensor) const {
    const size_t bytes = buffers_[output].size();
    Status status;
    if (tensor.bytes() > bytes) {
      status = Invalid("its buffer has ", bytes, " bytes, but ", tensor,
                       " takes ", tensor.bytes());
    } else if (check_) {
      status = check_(output, tensor);
    }
    return status.At("output \"",
                     executable_.signature().outputs()[output].name, "\"");
  }

  const Executable& executable_;
  std::span<const Value> arguments_;
  OutputBuffers buffers_;
  const ShapeCheck& check_;
  std::vector<size_t> steps_until_shapes_;
  // Positions of outputs.
  std::vector<size_t> unchecked_;
  std::vector<size_t> held_back_;
};

}  // namespace

bool IsAligned(const void* data, ElementType type) {
  // A complex number is aligned like its parts.
  const bool complex =
      type == ElementType::kComplex64 || type == ElementType::kComplex128;
  return Address(data) % (SizeOf(type) / (complex ? 2 : 1)) == 0;
}

Result<std::vector<Value>> RunIntoBuffers(Executable& executable,
                                          std::span<const Value> arguments,
                                          OutputBuffers buffers,
                                          const ShapeCheck& check,
                                          StepObserver* observer) {
  const std::vector<ValueInfo>& infos = executable.signature().outputs();
  if (buffers.size() != infos.size()) {
    return Invalid("the model has ", infos.size(), " output(s), but there are ",
                   buffers.size(), " buffer(s)");
  }
  for (size_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i].data() == nullptr) continue;
    TENON_TRY(CheckBuffer(buffers[i], infos[i].type, buffers.first(i))
                  .At("output \"", infos[i].name, "\""));
  }
  CheckedOffers offers(executable, arguments, buffers, check);
  TENON_ASSIGN(std::vector<Value> outputs,
               executable.Run(arguments, &offers, observer));
  TENON_TRY(offers.AfterRun(outputs));
  for (size_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i].data() == nullptr) continue;
    Tensor& tensor = outputs[i].tensor();
    if (tensor.raw() != buffers[i].data())
      std::copy_n(tensor.raw(), tensor.bytes(), buffers[i].data());
    tensor.Bind(buffers[i].data());
  }
  return outputs;
}

}  // namespace tenon
