// Runs the steps of one program or subprogram, segment by segment.

#ifndef TENON_RUNTIME_EXECUTOR_FRAME_H_
#define TENON_RUNTIME_EXECUTOR_FRAME_H_

#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/base/limits.h"
#include "runtime/executor/arena.h"
#include "runtime/executor/device_runner.h"
#include "runtime/executor/preallocated_outputs.h"
#include "runtime/executor/program.h"
#include "runtime/executor/recycler.h"
#include "runtime/executor/step_observer.h"
#include "runtime/kernel.h"
#include "runtime/memory_budget.h"

namespace tenon {

// What all the frames of a context share.
struct RunResources {
  // The text that kernels have made in this run.
  struct Strings {
    std::forward_list<std::string> kept;
    size_t bytes = 0;
    MemoryBudget::Claim claim;
    Status status;
  };

  // Copies the elements only: strings still refer to the same bytes.
  Result<Tensor> CopyTo(const Device& device, const Tensor& tensor) const;

  // Replaces each tensor that may not stay with a copy on `place`. A sequence
  // whose tensors may all stay is not rebuilt.
  Status CopyUnless(FunctionRef<bool(const Tensor&)> may_stay, Value& value,
                    const Device& place) const;

  ThreadPool& pool;
  std::unique_ptr<Stream> stream;
  Limits limits;
  Strings strings;
  StepObserver* observer = nullptr;
};

class Frame final : private KernelServices {
 public:
  Frame(const Program& program, RunResources& resources);

  // The outputs may share memory with the inputs and the program's constants.
  Status Run(std::span<const Value> inputs, std::vector<Value>& outputs,
             PreallocatedOutputs* preallocated = nullptr);

 private:
  friend class FrameOnDevice;

  // Counts changes to shapes and to contents that plans depend on. A plan is
  // stale if one of its inputs changed after it was made.
  using Time = uint64_t;
  static constexpr Time kNever = 0;

  struct Slot {
    Value value;
    // The shape that the plans assume, and the contents too if they depend on
    // those.
    Tensor assumed;
    Time changed = kNever;
    size_t offset = 0;                   // In the arena.
    std::unique_ptr<Recycler> recycler;  // For an output, or a cache.
  };

  struct Step {
    std::vector<const Value*> inputs;
    std::vector<Value*> outputs;
    std::unique_ptr<KernelPlan> plan;
    Time planned = kNever;
    bool idle = false;  // All of its outputs are empty.
    size_t scratch_offset = 0;
    std::vector<std::unique_ptr<Frame>> bodies;
  };

  struct Segment {
    Time planned = kNever;
    // Of the host's arena and the device's.
    bool laid_out[2] = {};
    size_t bytes[2] = {};
  };

  // Running, in frame.cc.
  Status Bind(std::span<const SlotId> slots, std::span<const Value> values);
  Status RunSegments(std::vector<Value>& outputs);
  // For a step outside a range. Its errors name it.
  Status RunAlone(size_t index);
  Status RunObservedStep(size_t index);
  // Without `queue`, it only gives the outputs their memory.
  Status RunStep(size_t index, bool queue = true);
  Status BindOutputs(size_t index);
  Status AdoptOutputs(size_t index);
  void Release(SlotId slot);
  KernelCall Call(size_t index);

  // Planning, in frame_planning.cc.
  Status NoteChanges(SlotId slot);
  void NoteShape(SlotId slot);
  Status PlanSegment(size_t index);
  bool IsStale(size_t index) const;
  Status PlanStep(size_t index);
  Status InferShapes(size_t index);
  void LayOut(size_t index, bool on_device);
  SlotId FindReusable(size_t index) const;

  Status RunBody(Body body, std::span<const Value> inputs,
                 std::vector<Value>& outputs) override;
  std::string_view KeepString(std::string_view text) override;
  Result<Tensor> MoveTo(const Device& device, const Tensor& tensor) override;

  const Program& program_;
  const Blueprint& blueprint_;
  const Schedule& schedule_;
  RunResources& resources_;

  std::vector<Slot> slots_;
  std::vector<Step> steps_;
  std::vector<Segment> segments_;
  Arena arenas_[2];                       // The host's and the device's.
  std::unique_ptr<DeviceRunner> device_;  // Null for a program on the host.
  PreallocatedOutputs* preallocated_ = nullptr;  // Of the run in progress.
  Time now_ = 1;
  size_t running_ = 0;  // The step that a service is for.
};

}  // namespace tenon

#endif  // TENON_RUNTIME_EXECUTOR_FRAME_H_
