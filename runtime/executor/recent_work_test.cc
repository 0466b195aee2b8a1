#include "runtime/executor/recent_work.h"

#include <gtest/gtest.h>

#include <cstdint>

namespace tenon {
namespace {

// As the executor does it. Returns whether the stream would record now.
bool Records(RecentWork& recent, uint64_t plans) {
  recent.SetPlans({plans});
  RecentWork::Entry& entry = recent.Use({});
  return recent.IsWorthRecording(entry) && ++entry.requests == 2;
}

TEST(RecentWork, NamesWorkByItsPlansAndItsAddresses) {
  RecentWork recent;
  recent.SetPlans({1, 2});
  const uint64_t first = recent.Use({7}).serial;
  EXPECT_NE(recent.Use({8}).serial, first);
  recent.SetPlans({2, 1});
  EXPECT_NE(recent.Use({7}).serial, first);
  recent.SetPlans({1, 2});
  EXPECT_EQ(recent.Use({7}).serial, first);
}

TEST(RecentWork, ForgetsTheLeastRecentlyUsed) {
  RecentWork recent;
  recent.SetPlans({});
  const uint64_t rare = recent.Use({0}).serial, usual = recent.Use({1}).serial;
  for (uint64_t other = 2; other < 100; ++other) {
    recent.Use({other});
    EXPECT_EQ(recent.Use({1}).serial, usual);
  }
  EXPECT_NE(recent.Use({0}).serial, rare);
}

TEST(RecentWork, StopsRecordingWhatIsNeverReplayed) {
  RecentWork recent;
  int recordings = 0;
  for (uint64_t run = 0; run < 2000; ++run)
    recordings += Records(recent, run / 2) ? 1 : 0;
  EXPECT_LT(recordings, 20);
  for (int run = 0; run < 20; ++run) {
    if (Records(recent, 5000)) return;
  }
  FAIL() << "work that goes on repeating is not recorded";
}

}  // namespace
}  // namespace tenon
