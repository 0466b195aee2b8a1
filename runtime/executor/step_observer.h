// Watches a run, to time it or to stop it.

#ifndef TENON_RUNTIME_EXECUTOR_STEP_OBSERVER_H_
#define TENON_RUNTIME_EXECUTOR_STEP_OBSERVER_H_

#include <cstdint>
#include <span>

#include "runtime/base/status.h"
#include "runtime/executor/blueprint.h"

namespace tenon {

// How a device came to do the work of a range of steps.
enum class Queueing : uint8_t {
  kDirect,  // The same work has not been seen often enough to record it.
  kReplayed,
  // The stream could not record it. The last path that was noted says why.
  kRefused,
};

// It is called on the thread that started the run. A body's steps come between
// the two calls for the step that runs it. Shape arithmetic is not reported.
class StepObserver {
 public:
  // Before each step and each run of a body. An error ends the run.
  virtual Status MayGoOn() { return Ok(); }

  // If so, each step is waited for. If not, a device may run many steps as one,
  // and only AfterCaptureRange reports these.
  virtual bool TimesSteps() const { return false; }

  virtual void BeforeStep() {}
  // Not for a step that failed. An operand that is left out is null.
  virtual void AfterStep(const Blueprint::Step& step,
                         Operands<const Value> inputs,
                         Operands<Value> outputs) {}
  virtual void AfterCaptureRange(std::span<const Blueprint::Step> steps,
                                 Queueing queueing) {}

 protected:
  ~StepObserver() = default;
};

}  // namespace tenon

#endif  // TENON_RUNTIME_EXECUTOR_STEP_OBSERVER_H_
