#include "runtime/weight_heap.h"

#include <algorithm>
#include <cstdint>
#include <random>
#include <thread>
#include <vector>

#include "gtest/gtest.h"

namespace tenon {
namespace {

struct Filled {
  Filled(const WeightHeap& heap, size_t size, int value)
      : buffer(*heap.Allocate(size)),
        bytes(size),
        fill{static_cast<uint8_t>(value)} {
    EXPECT_EQ(reinterpret_cast<uintptr_t>(buffer.get()) % kAlignment, 0);
    std::fill_n(buffer.get(), bytes, fill);
  }

  bool is_intact() const {
    return std::all_of(buffer.get(), buffer.get() + bytes,
                       [&](std::byte each) { return each == fill; });
  }

  Buffer buffer;
  size_t bytes;
  std::byte fill;
};

TEST(WeightHeapTest, BuffersStayApartAndOutliveTheHeap) {
  std::mt19937 random(1);
  std::vector<Filled> live;
  {
    const WeightHeap heap;
    for (int i = 0; i < 300; ++i) {
      live.emplace_back(heap, i == 150 ? 70 << 20 : random() % (1 << 19), i);
      if (i % 3 != 0) live.erase(live.begin() + random() % live.size());
    }
  }
  for (; !live.empty(); live.pop_back()) EXPECT_TRUE(live.back().is_intact());
}

TEST(WeightHeapTest, HeapsAreIndependent) {
  constexpr size_t kBytes = 100'000;
  const WeightHeap outer;
  std::vector<Filled> live;
  live.reserve(4);
  for (int i = 0; i < 4; ++i) live.emplace_back(outer, kBytes, i);
  {
    const WeightHeap inner;
    live.erase(live.begin());
    live.emplace_back(inner, kBytes / 2, 4);
  }
  std::thread([&] { live.erase(live.begin() + 1); }).join();
  live.emplace_back(outer, kBytes, 5);
  EXPECT_TRUE(std::ranges::all_of(live, &Filled::is_intact));
}

TEST(WeightHeapTest, TooMuchIsAnError) {
  const WeightHeap heap;
  EXPECT_FALSE(heap.Allocate(SIZE_MAX - 1).ok());
}

}  // namespace
}  // namespace tenon
