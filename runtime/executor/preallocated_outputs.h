// Memory of the caller's that a run may compute its outputs in.

#ifndef TENON_RUNTIME_EXECUTOR_PREALLOCATED_OUTPUTS_H_
#define TENON_RUNTIME_EXECUTOR_PREALLOCATED_OUTPUTS_H_

#include <cstddef>
#include <span>
#include <vector>

#include "runtime/base/function_ref.h"
#include "runtime/base/status.h"
#include "runtime/executor/blueprint.h"
#include "runtime/executor/program.h"
#include "runtime/value.h"

namespace tenon {

// What the executor calls is virtual, so that a program which preallocates
// nothing links none of it.
class PreallocatedOutputs {
 public:
  explicit PreallocatedOutputs(const Program& program);
  virtual ~PreallocatedOutputs() = default;

  // The output is computed in `memory`, and borrows that, if it fits and an
  // ordinary step makes it on that side. `memory` overlaps nothing else, except
  // the cache that the output continues.
  void Preallocate(size_t output, std::span<std::byte> memory,
                   bool on_device = false);

  // The steps before `end` are planned, and those of the last segment among
  // them have not run. An error ends the run.
  virtual Status AfterPlanning(size_t end,
                               FunctionRef<const Value&(SlotId)> value_in) {
    return Ok();
  }

  // For `tensor`, which a step makes in `slot` from `inputs`. Null if none.
  virtual std::byte* MemoryFor(SlotId slot, const Tensor& tensor,
                               Operands<const Value> inputs) const;

  // Whether `value` lies in what was preallocated for that output.
  virtual bool Holds(size_t output, const Value& value) const;

  // For an output that does not.
  virtual OutputPlace PlaceOf(size_t output) const {
    return OutputPlace::kHost;
  }

  // Each output now lies in what was preallocated, or in memory of its own. The
  // run waits for what this queues on `stream`.
  virtual Status AfterRun(std::span<Value> outputs, Stream& stream) {
    return Ok();
  }

 private:
  struct Entry {
    SlotId root = kNoSlot;
    std::span<std::byte> memory;
  };

  const Program& program_;
  std::vector<Entry> by_output_;
  // Where the last search ended. Outputs tend to be made in order.
  mutable size_t found_ = 0;
};

}  // namespace tenon

#endif  // TENON_RUNTIME_EXECUTOR_PREALLOCATED_OUTPUTS_H_
