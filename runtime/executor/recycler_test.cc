#include "runtime/executor/recycler.h"

#include <algorithm>
#include <set>
#include <vector>

#include "gtest/gtest.h"

namespace tenon {
namespace {

constexpr size_t kBytes = 100'000;

TEST(RecyclerTest, TwoBlocksServeACallerWhoKeepsTheLastResult) {
  Recycler recycler;
  std::set<const std::byte*> seen;
  std::vector<Buffer> others;
  Buffer last;
  for (int run = 0; run < 9; ++run) {
    const Buffer next = *recycler.Allocate(kBytes - run);
    EXPECT_NE(next, last);
    EXPECT_EQ(next.use_count(), 1);
    seen.insert((last = next).get());
    // This would take any block that had gone back to malloc.
    others.push_back(*Host().Allocate(kBytes));
  }
  EXPECT_EQ(seen.size(), 2);
}

TEST(RecyclerTest, WhatIsKeptStaysIntact) {
  std::vector<Buffer> kept;
  {
    Recycler recycler;
    for (int run = 0; run < 30; ++run) {
      const size_t bytes = kBytes * (1 + run % 4);
      const Buffer buffer = *recycler.Allocate(bytes);
      std::fill_n(buffer.get(), bytes, static_cast<std::byte>(kept.size()));
      if (run % 5 < 3) kept.push_back(buffer);
    }
  }
  for (size_t i = 0; i < kept.size(); ++i) {
    EXPECT_EQ(std::count(kept[i].get(), kept[i].get() + kBytes,
                         static_cast<std::byte>(i)),
              kBytes);
  }
}

}  // namespace
}  // namespace tenon
