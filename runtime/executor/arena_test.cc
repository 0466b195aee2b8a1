#include "runtime/executor/arena.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace tenon {
namespace {

TEST(ArenaPlanner, AChainNeedsOnlyTwoBlocks) {
  ArenaPlanner planner;
  for (size_t step = 0; step < 10; ++step) planner.Place(640, step, step + 1);
  EXPECT_EQ(planner.bytes(), 2 * 640);
}

TEST(ArenaPlanner, AnExtendedBlockStaysTaken) {
  ArenaPlanner planner;
  const size_t first = planner.Place(64, 0, 1);
  planner.Extend(first, 5);
  EXPECT_NE(planner.Place(64, 5, 5), first);
  EXPECT_EQ(planner.Place(64, 6, 6), first);
}

TEST(ArenaPlanner, LiveBlocksNeverOverlap) {
  struct Block {
    size_t begin, end, last_use;
  };
  std::minstd_rand random(1);
  ArenaPlanner planner;
  std::vector<Block> blocks;
  for (size_t step = 0; step < 500; ++step) {
    const size_t bytes = random() % 3000;
    const size_t last_use = step + random() % 12;
    const size_t begin = planner.Place(bytes, step, last_use);
    ASSERT_EQ(begin % kAlignment, 0);
    ASSERT_LE(begin + bytes, planner.bytes());
    for (const Block& other : blocks) {
      ASSERT_TRUE(other.last_use < step || other.end <= begin ||
                  begin + bytes <= other.begin);
    }
    blocks.push_back({begin, begin + bytes, last_use});
  }
}

}  // namespace
}  // namespace tenon
