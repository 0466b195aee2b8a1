#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>
#include <cstdint>
#include <thread>

#include "runtime/executor/step_observer.h"
#include "tenon/tenon.h"
#include "testing/safety/busy_model.h"

namespace tenon {
namespace {

constexpr std::chrono::milliseconds kLimit(200);

// Makes one step last past the limit, however fast the machine is.
struct Staller final : StepObserver {
  void AfterStep(const Blueprint::Step&, Operands<const Value>,
                 Operands<Value>) override {
    if (++steps == slow_step) std::this_thread::sleep_for(kLimit);
  }

  int slow_step = 0;
  int steps = 0;
};

Status RunWith(Staller& staller, int64_t milliseconds) {
  const Session session = *Session::Load(
      kBusyModel, {.threads = 1, .limits = {.run_milliseconds = milliseconds}});
  return session.Run(Rows(1), {.observer = &staller}).status();
}

TEST(Deadline, IsAnErrorWhicheverStepMissesIt) {
  Staller counter;
  ASSERT_TRUE(RunWith(counter, 0).ok());
  for (const int slow_step : {1, counter.steps}) {
    Staller staller;
    staller.slow_step = slow_step;
    EXPECT_THAT(RunWith(staller, kLimit.count()).message(),
                testing::HasSubstr("limit `run_milliseconds`"))
        << slow_step;
  }
}

}  // namespace
}  // namespace tenon
