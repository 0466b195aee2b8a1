// Ends a run that is cancelled or out of time.

#ifndef TENON_FRONTEND_API_WATCHDOG_H_
#define TENON_FRONTEND_API_WATCHDOG_H_

#include <atomic>
#include <chrono>
#include <functional>

#include "runtime/base/limits.h"
#include "runtime/executor/step_observer.h"
#include "tenon/tenon.h"

namespace tenon {

class Watchdog final : public StepObserver {
 public:
  // The clock starts now. `options` outlive the watchdog.
  Watchdog(const Limits& limits, const RunOptions& options)
      : milliseconds_(limits.run_milliseconds),
        cancel_(options.cancel),
        poll_(options.poll),
        next_(options.observer) {
    if (milliseconds_ > 0) start_ = Clock::now();
  }

  // What a run should be given. If there is nothing to watch for, that is the
  // caller's own observer.
  StepObserver* observer() {
    return milliseconds_ > 0 || cancel_ != nullptr || poll_ ? this : next_;
  }

  Status CheckDeadline() const {
    if (milliseconds_ == 0 ||
        std::chrono::floor<std::chrono::milliseconds>(Clock::now() - start_)
                .count() < milliseconds_)
      return Ok();
    return PastLimit(StatusCode::kCancelled, "the run took too long",
                     "run_milliseconds", milliseconds_);
  }

  Status MayGoOn() override {
    if (cancel_ != nullptr && *cancel_)
      return {StatusCode::kCancelled, "the run was cancelled"};
    TENON_TRY(CheckDeadline());
    if (poll_) TENON_TRY(poll_());
    return next_ != nullptr ? next_->MayGoOn() : Ok();
  }
  bool TimesSteps() const override {
    return next_ != nullptr && next_->TimesSteps();
  }
  void BeforeStep() override {
    if (next_ != nullptr) next_->BeforeStep();
  }
  void AfterStep(const Blueprint::Step& step, Operands<const Value> inputs,
                 Operands<Value> outputs) override {
    if (next_ != nullptr) next_->AfterStep(step, inputs, outputs);
  }
  void AfterCaptureRange(std::span<const Blueprint::Step> steps,
                         Queueing queueing) override {
    if (next_ != nullptr) next_->AfterCaptureRange(steps, queueing);
  }

 private:
  using Clock = std::chrono::steady_clock;

  int64_t milliseconds_;
  const std::atomic<bool>* cancel_;
  const std::function<Status()>& poll_;
  StepObserver* next_;
  Clock::time_point start_;
};

}  // namespace tenon

#endif  // TENON_FRONTEND_API_WATCHDOG_H_
