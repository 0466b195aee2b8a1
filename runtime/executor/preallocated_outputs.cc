#include "runtime/executor/preallocated_outputs.h"

#include <algorithm>
#include <cstdint>

namespace tenon {
namespace {

// A cache that has to grow cannot be continued where it lies.
bool HoldsOtherShape(const std::byte* memory, const Shape& shape,
                     Operands<const Value> inputs) {
  return std::ranges::any_of(inputs, [&](const Value* input) {
    return input != nullptr && input->is_tensor() &&
           input->tensor().raw() == memory && input->tensor().shape() != shape;
  });
}

}  // namespace

PreallocatedOutputs::PreallocatedOutputs(const Program& program)
    : program_(program), by_output_(program.blueprint().outputs.size()) {}

void PreallocatedOutputs::Preallocate(size_t output,
                                      std::span<std::byte> memory,
                                      bool on_device) {
  // Kernels on a device count on the alignment of its allocations.
  if (on_device && reinterpret_cast<uintptr_t>(memory.data()) % kAlignment != 0)
    return;
  const Blueprint& blueprint = program_.blueprint();
  const Schedule& schedule = program_.schedule();
  const SlotId root = schedule.slots[blueprint.outputs[output]].root;
  if (!memory.empty() && !schedule.slots[root].persistent &&
      blueprint.slots[root].on_device == on_device) {
    by_output_[output] = {root, memory};
  }
}

std::byte* PreallocatedOutputs::MemoryFor(SlotId slot, const Tensor& tensor,
                                          Operands<const Value> inputs) const {
  for (size_t left = by_output_.size(); left > 0; --left) {
    if (++found_ == by_output_.size()) found_ = 0;
    const auto& [root, memory] = by_output_[found_];
    if (root == slot && memory.size() >= tensor.bytes() &&
        !HoldsOtherShape(memory.data(), tensor.shape(), inputs))
      return memory.data();
  }
  return nullptr;
}

bool PreallocatedOutputs::Holds(size_t output, const Value& value) const {
  const std::span<std::byte> memory = by_output_[output].memory;
  return !memory.empty() && memory.data() == value.tensor().raw();
}

}  // namespace tenon
