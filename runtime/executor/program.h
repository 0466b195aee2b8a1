// A loaded program: its steps, their kernels and the packed weights. It never
// changes, so any number of contexts may run it at once.

#ifndef TENON_RUNTIME_EXECUTOR_PROGRAM_H_
#define TENON_RUNTIME_EXECUTOR_PROGRAM_H_

#include <memory>
#include <span>
#include <vector>

#include "runtime/base/limits.h"
#include "runtime/base/status.h"
#include "runtime/device.h"
#include "runtime/executor/blueprint.h"
#include "runtime/executor/schedule.h"
#include "runtime/kernel.h"
#include "runtime/thread_pool.h"

namespace tenon {

class Program {
 public:
  // Creates every kernel. A constant is let go as soon as the last step that
  // reads it has packed it, so weights are never held twice over. Steps that
  // pack a constant in one format share the result. Other packed copies of it
  // may add up to `constant_bytes`. `allocator` gives host memory for them all.
  // A `store`, such as a weight cache, may have packed forms ready.
  static Result<std::unique_ptr<const Program>> Create(
      Blueprint blueprint, const Device& device, ThreadPool& pool,
      const Limits& limits = {}, const Allocator& allocator = Host(),
      WeightPacker* store = nullptr);

  // A program of only the steps that the outputs at these positions need. It
  // borrows this one's kernels.
  std::unique_ptr<const Program> Select(std::span<const size_t> outputs) const;

  // The blueprints of its bodies have moved into body().
  const Blueprint& blueprint() const { return blueprint_; }
  const Schedule& schedule() const { return schedule_; }
  const Device& device() const { return device_; }
  const Device& place(bool on_device) const {
    return on_device ? device_ : Host();
  }

  // Null for a view.
  const Kernel* kernel(size_t step) const { return StepAt(step).kernel.get(); }
  const Program& body(size_t step, Body body) const {
    return *StepAt(step).bodies[body.index];
  }

 private:
  struct Loading;

  struct Step {
    std::unique_ptr<Kernel> kernel;
    std::vector<std::unique_ptr<const Program>> bodies;
  };

  Program(Blueprint blueprint, const Device& device);

  const Step& StepAt(size_t index) const {
    return borrowed_.empty() ? steps_[index] : *borrowed_[index];
  }

  static Result<std::unique_ptr<const Program>> Create(Blueprint blueprint,
                                                       const Device& device,
                                                       Loading& loading);
  Status CreateSteps(Loading& loading);
  // Returns the inputs that the kernel packed.
  Result<InputSet> CreateStep(Blueprint::Step& step,
                              std::span<const int> readers, Loading& loading);
  Status UploadConstants();

  Blueprint blueprint_;
  Schedule schedule_;
  const Device& device_;
  std::vector<Step> steps_;
  std::vector<const Step*> borrowed_;  // In place of those, after Select.
};

}  // namespace tenon

#endif  // TENON_RUNTIME_EXECUTOR_PROGRAM_H_
