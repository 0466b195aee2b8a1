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
  // whose tensors may all stay, as any that `place` owns may, is not rebuilt.
  Status CopyUnless(FunctionRef<bool(const Tensor&)> may_stay, Value& value,
                    const Device& place) const;

  ThreadPool& pool;
  std::unique_ptr<Stream> stream;
  Limits limits;
  Strings strings;
  StepObserver* observer = nullptr;
  int64_t finished_runs = 0;
  // The host memory that this run has needed, of that which frames keep.
  size_t needed_bytes = 0;
};

class Frame final : private KernelServices {
 public:
  Frame(const Program& program, RunResources& resources);

  // The outputs may share memory with the inputs and the program's constants.
  Status Run(std::span<const Value> inputs, std::vector<Value>& outputs,
             PreallocatedOutputs* preallocated = nullptr);

  // Frees what is kept on the host for the next run, but for the plans.
  void ReleaseMemory();

 private:
  friend class FrameOnDevice;

  // A place in an arena.
  struct Block {
    size_t offset = 0;
    size_t room = 0;  // In bytes.
  };

  // A large model's weights push these tables out of every cache between two
  // runs. So a slot and a step repeat what running needs of the blueprint and
  // the schedule, and a step waits for few cache misses.
  struct Slot : Block {
    const Arena* arena = nullptr;  // Null if it lies in none.
    bool value_dependent = false;
    bool persistent = false;
    // The slot whose block this one takes over, if any.
    SlotId reused = kNoSlot;
    Value value;
    std::unique_ptr<Recycler> recycler;  // For an output, or a cache.
    std::vector<size_t> readers;         // The steps that take it as an input.
    // The shape that the plans assume, and the contents too if they depend on
    // those. It has no type before the first plan.
    Tensor assumed;
  };

  struct Step {
    Operands<const Value> inputs;
    Operands<Value> outputs;
    std::span<const SlotId> output_slots;  // Without those that are left out.
    std::span<const SlotId> releases;
    const Kernel* kernel = nullptr;
    std::unique_ptr<KernelPlan> plan;
    Block scratch;
    Schedule::Phase phase = Schedule::Phase::kNormal;
    bool on_device = false;
    bool idle = false;  // All of its outputs are empty.
    std::vector<std::unique_ptr<Frame>> bodies;
  };

  struct Segment {
    // Of the host's arena and the device's.
    bool laid_out[2] = {};
    size_t bytes[2] = {};
  };

  // Running, in frame.cc.
  void ListOperands();
  Status Bind(std::span<const SlotId> slots, std::span<const Value> values);
  void CountNeededBytes();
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
  void MarkReadersStale(SlotId slot);
  Status PlanSegment(size_t index);
  Status PlanStep(size_t index);
  Status InferShapes(size_t index);
  size_t ScratchBytes(size_t index) const;
  bool FitsHostLayout(size_t index) const;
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
  // What the steps' lists refer to, in order.
  std::vector<Value*> operands_;
  std::vector<SlotId> listed_slots_;
  // For each step, whether an input has changed since it was planned. They lie
  // side by side, to be searched quickly.
  std::vector<char> stale_;
  std::vector<Segment> segments_;
  Arena arenas_[2];                       // The host's and the device's.
  std::unique_ptr<DeviceRunner> device_;  // Null for a program on the host.
  PreallocatedOutputs* preallocated_ = nullptr;  // Of the run in progress.
  // What the call of Run in progress needs of the host's arena and recyclers.
  size_t arena_bytes_ = 0;
  size_t recycled_bytes_ = 0;
  // This frame's share of `needed_bytes`, in the context's run of that number.
  size_t counted_bytes_ = 0;
  int64_t counted_run_ = 0;
  size_t running_ = 0;  // The step that a service is for.
};

}  // namespace tenon

#endif  // TENON_RUNTIME_EXECUTOR_FRAME_H_
