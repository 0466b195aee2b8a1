#include "runtime/thread_pool.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <thread>
#include <vector>

namespace tenon {
namespace {

using testing::Each;

TEST(ThreadPool, RunsEachTaskOnceAndNeverSharesAThreadNumber) {
  for (const int threads : {1, 2, 5, 70}) {
    ThreadPool pool(threads);
    std::vector<std::atomic<bool>> busy(threads);
    for (const int64_t count : {0, 1, 2, 1000}) {
      std::vector<int> calls(count);
      pool.ForEach(count, [&](int64_t index, int thread) {
        EXPECT_FALSE(busy.at(thread).exchange(true));
        ++calls[index];
        busy[thread] = false;
      });
      EXPECT_THAT(calls, Each(1));
    }
  }
}

TEST(ThreadPool, OthersTakeOverTheTasksOfAThreadThatIsHeldUp) {
  // The shares of 130 threads take three words to list.
  for (const int threads : {2, 130}) {
    ThreadPool pool(threads);
    const int count = 4 * threads;
    for (const int held : {0, count / 2, count - 4}) {
      std::atomic<int> done = 0;
      pool.ForEach(count, [&](int64_t index, int /*thread*/) {
        while (index == held && done < count - 1) std::this_thread::yield();
        ++done;
      });
      EXPECT_EQ(done, count);
    }
  }
}

TEST(ThreadPool, RangesTileTheCountInWholeGrains) {
  ThreadPool pool(3);
  const ThreadPool::KeepAwake awake(pool);
  for (const int64_t count : {0, 1, 15, 16, 17, 1001}) {
    std::vector<int> calls(count);
    pool.ForEachRange(count, 8, [&](int64_t begin, int64_t end) {
      EXPECT_EQ(begin % 8, 0);
      for (int64_t i = begin; i < end; ++i) ++calls[i];
    });
    EXPECT_THAT(calls, Each(1));
  }
}

TEST(ThreadPool, ServesNestedAndConcurrentCallers) {
  ThreadPool pool(3);
  std::atomic<int> calls = 0;
  const auto caller = [&] {
    for (int round = 0; round < 50; ++round) {
      pool.ForEach(4, [&](int64_t, int) {
        pool.ForEach(5, [&](int64_t, int) { ++calls; });
      });
    }
  };
  std::thread other(caller);
  caller();
  other.join();
  EXPECT_EQ(calls, 2 * 50 * 4 * 5);
}

}  // namespace
}  // namespace tenon
