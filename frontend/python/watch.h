// What watches a run for Python: its flag, its signals, and a profile.

#ifndef TENON_FRONTEND_PYTHON_WATCH_H_
#define TENON_FRONTEND_PYTHON_WATCH_H_

#include <nanobind/nanobind.h>

#include <atomic>
#include <chrono>

#include "frontend/api/step_timer.h"
#include "frontend/python/calls.h"
#include "frontend/python/gil.h"
#include "runtime/base/status.h"

namespace tenon {

struct StopFlag {
  std::atomic<bool> is_set = false;
};

// Ends a run when its flag is set, or when a signal's handler raises. It is
// made with the GIL, and called without.
class Interrupter {
 public:
  explicit Interrupter(const StopFlag* flag) : flag_(flag) {}

  Status operator()() {
    if (flag_ != nullptr && flag_->is_set)
      return {StatusCode::kCancelled, "RunOptions.terminate is set"};
    // Taking the GIL may mean waiting for another thread, so it is rare.
    if (Clock::now() < due_) return Ok();
    RetakeGil(thread_);
    const bool raised = PyErr_CheckSignals() != 0;
    PyEval_SaveThread();
    due_ = Clock::now() + kInterval;
    return raised ? Internal("interrupted") : Ok();
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr auto kInterval = std::chrono::milliseconds(100);

  const StopFlag* flag_;
  PyThreadState* thread_ = PyThreadState_Get();
  Clock::time_point due_ = Clock::now() + kInterval;
};

inline void AppendSpans(const StepTimer& timer, nb::list spans) {
  for (const auto& [node, start_ms, ms] : timer.spans()) {
    const Cost& cost = timer.nodes()[node];
    spans.append(nb::make_tuple(Text(cost.op), Text(cost.node), cost.on_device,
                                start_ms, ms));
  }
}

}  // namespace tenon

#endif  // TENON_FRONTEND_PYTHON_WATCH_H_
