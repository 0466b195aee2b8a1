// Fails each allocation of a load and of a run in turn. The linker sends the
// calls here.

#include <gtest/gtest.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <new>

#include "tenon/tenon.h"
#include "testing/safety/busy_model.h"

namespace {

// How many more succeed. Once memory has run out, it stays out.
constinit std::atomic<int64_t> allowance = INT64_MAX;

void Spend() {
  if (--allowance < 0) throw std::bad_alloc();
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" void* __real__Znwm(size_t bytes);
extern "C" void* __wrap__Znwm(size_t bytes) {
  Spend();
  return __real__Znwm(bytes);
}
extern "C" void* __real__Znam(size_t bytes);
extern "C" void* __wrap__Znam(size_t bytes) {
  Spend();
  return __real__Znam(bytes);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace tenon {
namespace {

template <typename Call>
auto WithAllowance(int64_t count, const Call& call) {
  allowance = count;
  auto result = call();
  allowance = INT64_MAX;
  return result;
}

TEST(Allocation, AFailedLoadIsAnError) {
  const std::string path = kBusyModel;
  const SessionOptions options = {.threads = 2};
  for (int64_t count = 0;; ++count) {
    const Result<Session> session =
        WithAllowance(count, [&] { return Session::Load(path, options); });
    if (session.ok()) {
      EXPECT_GT(count, 100);
      EXPECT_TRUE(
          Same(session->Run(Rows(3)), Session::Load(path)->Run(Rows(3))));
      return;
    }
    ASSERT_EQ(session.status().code(), StatusCode::kOutOfMemory) << count;
  }
}

TEST(Allocation, AFailedRunLeavesTheSessionUsable) {
  const Session session = *Session::Load(kBusyModel, {.threads = 2});
  const std::vector<NamedValue> inputs = Rows(5), others = Rows(2);
  const auto expected = session.Run(inputs), other = session.Run(others);
  for (int64_t count = 0;; ++count) {
    const auto outputs =
        WithAllowance(count, [&] { return session.Run(inputs); });
    ASSERT_TRUE(Same(session.Run(others), other)) << count;
    if (outputs.ok()) {
      EXPECT_GT(count, 10);
      EXPECT_TRUE(Same(outputs, expected));
      return;
    }
    ASSERT_EQ(outputs.status().code(), StatusCode::kOutOfMemory) << count;
  }
}

}  // namespace
}  // namespace tenon
