#include "runtime/output_buffers.h"

#include <algorithm>
#include <cstdint>
#include <optional>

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

bool MayComputeIn(Bytes buffer, size_t output, const Blueprint& blueprint,
                  std::span<const Value> arguments) {
  if (!OverlapsAny(buffer, arguments)) return true;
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

Status MoveInto(std::span<std::byte> buffer, Tensor& tensor) {
  if (tensor.bytes() > buffer.size()) {
    return Invalid("its buffer has ", buffer.size(), " bytes, but ", tensor,
                   " takes ", tensor.bytes());
  }
  if (tensor.raw() != buffer.data()) {
    std::copy_n(tensor.raw(), tensor.bytes(), buffer.data());
  }
  tensor.Bind(buffer.data());
  return Ok();
}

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
                                          StepObserver* observer) {
  const std::vector<ValueInfo>& infos = executable.signature().outputs();
  if (buffers.size() != infos.size()) {
    return Invalid("the model has ", infos.size(), " output(s), but there are ",
                   buffers.size(), " buffer(s)");
  }
  std::vector<std::span<std::byte>> offers(buffers.size());
  for (size_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i].data() == nullptr) continue;
    TENON_TRY(CheckBuffer(buffers[i], infos[i].type, buffers.first(i))
                  .At("output \"", infos[i].name, "\""));
    if (MayComputeIn(buffers[i], i, executable.program().blueprint(),
                     arguments))
      offers[i] = buffers[i];
  }
  TENON_ASSIGN(std::vector<Value> outputs,
               executable.Run(arguments, offers, observer));
  for (size_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i].data() == nullptr) continue;
    TENON_TRY(MoveInto(buffers[i], outputs[i].tensor())
                  .At("output \"", infos[i].name, "\""));
  }
  return outputs;
}

}  // namespace tenon
