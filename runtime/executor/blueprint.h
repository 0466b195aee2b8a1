// A program as plain data: what the frontend hands to the runtime.

#ifndef TENON_RUNTIME_EXECUTOR_BLUEPRINT_H_
#define TENON_RUNTIME_EXECUTOR_BLUEPRINT_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/executor/body_inference.h"
#include "runtime/kernel.h"
#include "runtime/tensor.h"
#include "runtime/value_type.h"

namespace tenon {

class DeviceRunner;
class Frame;

// An index into Blueprint::slots.
using SlotId = int;
// Stands for an operand that is left out.
inline constexpr SlotId kNoSlot = -1;

struct Blueprint {
  // Holds one value: an input, a constant, or the output of one step.
  struct Slot {
    ValueType type;
    bool on_device = false;
    std::optional<Tensor> constant;
  };

  struct Subprogram;

  struct Step {
    bool is_transfer() const { return on_device && op == nullptr; }

    // Names the step in an error, as in: node "enc/add_3" (Add, opset 13)
    std::string label;
    const KernelDef* kernel = nullptr;
    std::shared_ptr<const void> op;
    std::vector<SlotId> inputs;
    std::vector<SlotId> outputs;
    bool on_device = false;
    std::vector<Subprogram> bodies;
  };

  std::vector<Slot> slots;
  std::vector<Step> steps;  // In the order that they run.
  std::vector<SlotId> inputs;
  std::vector<SlotId> outputs;
  // MakeDeviceRunner, or null for the host. Reached through here, so that a
  // compiled model for the CPU does not link it.
  std::unique_ptr<DeviceRunner> (*make_device_runner)(Frame&) = nullptr;
};

struct Blueprint::Subprogram {
  // Its inputs are those that the kernel passes, and then the captures.
  Blueprint blueprint;
  std::vector<SlotId> captures;  // Slots of the enclosing program.
  // Reached through here, so that a compiled model with no body does not link
  // it.
  decltype(&BlankOutput) blank_output = BlankOutput;
};

}  // namespace tenon

#endif  // TENON_RUNTIME_EXECUTOR_BLUEPRINT_H_
