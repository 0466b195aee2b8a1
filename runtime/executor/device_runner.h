// The part of a Frame that only a program for a device needs.

#ifndef TENON_RUNTIME_EXECUTOR_DEVICE_RUNNER_H_
#define TENON_RUNTIME_EXECUTOR_DEVICE_RUNNER_H_

#include <cstddef>
#include <memory>

#include "runtime/base/status.h"
#include "runtime/executor/blueprint.h"

namespace tenon {

class DeviceRunner {
 public:
  virtual ~DeviceRunner() = default;

  // Moves the input that `slot` has just been given to where steps read it.
  virtual Status PlaceInput(SlotId slot) = 0;

  // A step on the device is about to get a new plan, and the device's arena a
  // new layout.
  virtual void BeforePlanning(size_t step) = 0;

  // Runs a step on the device, or the range that it starts. Returns the first
  // step that is left.
  virtual Result<size_t> RunFrom(size_t step) = 0;
};

// With TENON_NO_ARENA=1 in the environment, each tensor and each scratch space
// on the device has an allocation of its own, of its exact size, for as long as
// it lives. A memory checker then sees overruns. Nothing is replayed.
std::unique_ptr<DeviceRunner> MakeDeviceRunner(Frame& frame);

}  // namespace tenon

#endif  // TENON_RUNTIME_EXECUTOR_DEVICE_RUNNER_H_
