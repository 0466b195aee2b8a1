#include <gtest/gtest.h>
#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <thread>
#include <vector>
#include "tenon/tenon.h"
#include "testing/safety/busy_model.h"

namespace tenon {
namespace {

constexpr int kThreads = 8;
constexpr int64_t kCounts[] = {1, 3, 40, 300};
constexpr int64_t kPastTheTable = 64;

void OnManyThreads(const std::function<void(int)>& work) {
  std::vector<std::jthread> threads;
  threads.reserve(kThreads);
  for (int thread = 0; thread < kThreads; ++thread)
    threads.emplace_back(work, thread);
}

std::vector<Result<std::vector<Value>>> OutputsAlone() {
  const Session session = *Session::Load(kBusyModel, {.threads = 1});
  std::vector<Result<std::vector<Value>>> outputs;
  for (const int64_t count : kCounts)
    outputs.push_back(session.Run(Rows(count)));
  return outputs;
}

TEST(Concurrency, ManyThreadsShareASessionThroughFailures) {
  const auto expected = OutputsAlone();
  const Session session = *Session::Load(
      kBusyModel, {.threads = 3, .limits = {.run_bytes = 4 << 20}});
  OnManyThreads([&](int thread) {
    for (int run = 0; run < 24; ++run) {
      const int which = (thread + run) % 4;
      EXPECT_TRUE(Same(session.Run(Rows(kCounts[which])), expected[which]));
      if (run % 3 == 0)
        EXPECT_EQ(session.Run(Rows(9, kPastTheTable)).status().code(),
                  StatusCode::kInvalid);
      if (run % 5 == 0)
        EXPECT_EQ(session.Run(Rows(20000)).status().code(),
                  StatusCode::kOutOfMemory);
    }
  });
}

TEST(Concurrency, ManySessionsComeAndGo) {
  const auto expected = OutputsAlone();
  OnManyThreads([&](int thread) {
    for (int load = 0; load < 8; ++load) {
      // The outputs outlive their session.
      const auto outputs =
          Session::Load(kBusyModel, {.threads = 1 + thread % 3})
              ->Run(Rows(kCounts[load % 4]));
      EXPECT_TRUE(Same(outputs, expected[load % 4]));
    }
  });
}

TEST(Concurrency, OutputsAreDroppedOnAnotherThread) {
  const auto expected = OutputsAlone();
  const Session session = *Session::Load(kBusyModel, {.threads = 2});
  std::jthread reader;
  for (int run = 0; run < 30; ++run) {
    reader = std::jthread([&, outputs = session.Run(Rows(kCounts[3]))] {
      EXPECT_TRUE(Same(outputs, expected[3]));
    });
  }
}

TEST(Concurrency, CancellingEndsLoopsAndLeavesTheSessionUsable) {
  const Session session = *Session::Load("testing/safety/endless.onnx");
  const auto trips = [](int64_t count) {
    return std::vector<NamedValue>{{"trips", Tensor::Scalar(count)},
                                   {"x", Tensor::Scalar(1.0F)}};
  };
  std::atomic<bool> cancel = false;
  OnManyThreads([&](int thread) {
    if (thread < kThreads - 1) {
      EXPECT_EQ(session.Run(trips(INT64_MAX), {}, cancel).status().code(),
                StatusCode::kCancelled);
    } else {
      EXPECT_TRUE(session.Run(trips(20000), {}, cancel).ok());
      cancel = true;
    }
  });
  EXPECT_TRUE(session.Run(trips(2)).ok());
}

TEST(Session, OutlivesAnOverwrittenFile) {
  const std::string path = testing::TempDir() + "model.onnx";
  std::filesystem::copy_file(kBusyModel, path);
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  const Session session = *Session::Load(path);
  std::filesystem::resize_file(path, 0);
  EXPECT_TRUE(Same(session.Run(Rows(kCounts[2])), OutputsAlone()[2]));
}

}  // namespace

}  // namespace tenon
