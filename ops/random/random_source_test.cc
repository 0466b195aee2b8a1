#include "ops/random/random_source.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <latch>
#include <random>
#include <thread>
#include <vector>

#include "gtest/gtest.h"
#include "ops/random/twister.h"

namespace tenon::ops {
namespace {

// What each of 200 runs draws, in sorted order.
std::vector<std::vector<double>> DrawOnThreads(int threads) {
  RandomSource source;
  EXPECT_TRUE(source.Seed(std::optional<int64_t>(9)).ok());
  std::vector<std::vector<double>> runs(200, std::vector<double>(501));
  std::vector<std::thread> workers(threads);
  for (int first = 0; first < threads; ++first) {
    workers[first] = std::thread([&, first] {
      for (size_t run = first; run < runs.size(); run += threads) {
        RandomSource::Turn turn(source);
        turn.Normal(runs[run]);
      }
    });
  }
  for (std::thread& worker : workers) worker.join();
  std::ranges::sort(runs);
  return runs;
}

TEST(TwisterTest, GivesTheStandardLibrarysWords) {
  const auto check = [](auto&& seed) {
    Twister twister;
    twister.Seed(seed);
    std::mt19937 standard(seed);
    for (int i = 0; i < 2000; ++i) ASSERT_EQ(twister(), standard()) << i;
  };
  check(0U);
  check(UINT32_MAX);
  check(std::seed_seq{7, 8});
}

TEST(RandomSourceTest, OverlappingRunsDrawAsIfInTurn) {
  EXPECT_TRUE(DrawOnThreads(4) == DrawOnThreads(1));
}

TEST(RandomSourceTest, TheChildOfAForkGoesOnAfterTheTurnInProgress) {
  RandomSource source;
  ASSERT_TRUE(source.Seed(std::optional<int64_t>(9)).ok());
  std::latch drawing(1);
  std::vector<double> values(1 << 22);
  std::thread drawer([&] {
    RandomSource::Turn turn(source);
    drawing.count_down();
    turn.Uniform(values);
  });
  int pipe_ends[2];
  ASSERT_EQ(pipe(pipe_ends), 0);
  drawing.wait();
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);  // Ends it if it hangs.
    const double next = RandomSource::Turn(source).Uniform();
    _exit(write(pipe_ends[1], &next, sizeof next) < 0 ? 1 : 0);
  }
  drawer.join();
  close(pipe_ends[1]);
  double in_child = -1;
  EXPECT_GT(read(pipe_ends[0], &in_child, sizeof in_child), 0);
  EXPECT_EQ(in_child, RandomSource::Turn(source).Uniform());
  waitpid(child, nullptr, 0);
}

}  // namespace
}  // namespace tenon::ops
