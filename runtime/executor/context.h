// The state of one run at a time of a program: its arena, its stream, and the
// plans for the shapes that it saw last. Concurrent runs each need their own.

#ifndef TENON_RUNTIME_EXECUTOR_CONTEXT_H_
#define TENON_RUNTIME_EXECUTOR_CONTEXT_H_

#include <memory>
#include <span>
#include <vector>

#include "runtime/base/limits.h"
#include "runtime/base/status.h"
#include "runtime/executor/preallocated_outputs.h"
#include "runtime/executor/program.h"
#include "runtime/executor/step_observer.h"
#include "runtime/thread_pool.h"
#include "runtime/value.h"

namespace tenon {

// A kernel's error, with the types and shapes of the step's inputs.
[[gnu::cold]] Status WithInputs(const Status& error,
                                Operands<const Value> inputs);

// For a program that has no device.
Status CheckOnHost(const Value& input);

// Whether a run failed because the shapes of a step did not fit.
bool IsFromPlanning(const Status& failure);

// Memory that so many runs in a row have not needed is given back. Taking it
// again costs about a run, and so little in all.
inline constexpr int kRunsBeforeRelease = 32;

class Context {
 public:
  // The program and the pool outlive the context.
  static Result<std::unique_ptr<Context>> Create(const Program& program,
                                                 ThreadPool& pool,
                                                 const Limits& limits = {});
  ~Context();

  // `inputs` have the types of the program's. The outputs share memory with
  // nothing but `preallocated`, which overrules `place`. After a failure the
  // context can run again, unless it was for want of memory.
  Result<std::vector<Value>> Run(std::span<const Value> inputs,
                                 PreallocatedOutputs* preallocated = nullptr,
                                 StepObserver* observer = nullptr,
                                 OutputPlace place = OutputPlace::kHost);

  // Counts the run that has just ended, and says whether enough in a row have
  // left most of the memory unused.
  bool HasShrunk();

  // Gives back the host memory that is kept for the next run, unless the runs
  // counted have needed little. The plans stay. Returns whether it did.
  bool ReleaseMemory();

 private:
  struct State;
  explicit Context(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace tenon

#endif  // TENON_RUNTIME_EXECUTOR_CONTEXT_H_
