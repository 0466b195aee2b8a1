#include <algorithm>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <vector>

#include "gtest/gtest.h"
#include "ops/cpu/copy/dense_copy.h"
#include "ops/cpu/copy/strided_copy.h"
#include "ops/cpu/copy/transpose.h"
#include "ops/cpu/elementwise/test_arrays.h"
#include "ops/cpu/every_cpu.h"
#include "runtime/base/shape.h"
#include "runtime/base/text.h"
#include "runtime/thread_pool.h"

namespace tenon::cpu {
namespace {

using CopyTest = OnEveryCpu;
INSTANTIATE_TEST_SUITE_P(, CopyTest, EveryCpu(), CpuName);

constexpr int64_t kElementSizes[] = {1, 2, 4, 8, 16};

void PlainCopy(const Shape& shape, const uint8_t* source,
               const Shape& source_strides, uint8_t* target,
               const Shape& target_strides, int64_t size) {
  for (int64_t i = Product(shape); i-- > 0;) {
    std::memcpy(target + StridedOffset(shape, target_strides, i) * size,
                source + StridedOffset(shape, source_strides, i) * size, size);
  }
}

void CheckEveryPermutation(const Shape& shape, int64_t size, ThreadPool& pool) {
  const auto input = RandomArray<uint8_t>(Product(shape) * size, 0, 256);
  Shape permutation(shape.size());
  std::iota(permutation.begin(), permutation.end(), 0);
  do {
    Shape extents, strides;
    for (const int64_t axis : permutation) {
      extents.push_back(shape[axis]);
      strides.push_back(Strides(shape)[axis]);
    }
    std::vector<uint8_t> expected(input.size()), output(input.size());
    PlainCopy(extents, input.data(), strides, expected.data(), Strides(extents),
              size);
    Transposition(shape, permutation, size)
        .Run(input.data(), output.data(), pool);
    ASSERT_EQ(output, expected)
        << StrCat(shape, " by ", permutation, ", ", size, " bytes");
  } while (std::next_permutation(permutation.begin(), permutation.end()));
}

TEST_P(CopyTest, TransposeMatchesPlainLoop) {
  const Shape shapes[] = {
      {},           {5},        {1, 1},      {2, 0, 3},
      {3, 12007},   {12007, 3}, {37, 2, 70}, {2, 1, 3, 5, 4},
      {67, 5, 131}, {2, 1003},  {1003, 2},   {15, 23}};
  ThreadPool pool(3);
  for (const Shape& shape : shapes) {
    for (const int64_t size : kElementSizes)
      CheckEveryPermutation(shape, size, pool);
  }
}

TEST(CopyBytesTest, CopiesAtAnyLead) {
  constexpr size_t kBytes = 5000, kApart = 8192;
  for (const size_t lead : {0, 1, 16, 63, 64, 4095}) {
    std::vector<std::byte> memory(3 * kApart);
    for (size_t i = 0; i < kApart; ++i)
      memory[i] = static_cast<std::byte>(1 + i % 251);
    std::vector<std::byte> expected = memory;
    std::copy_n(memory.begin(), kBytes, expected.begin() + kApart + lead);
    CopyBytes(&memory[kApart + lead], memory.data(), kBytes);
    EXPECT_TRUE(memory == expected) << lead;
  }
}

TEST(StridedCopyTest, MatchesPlainLoop) {
  const struct {
    Shape shape, source_strides, target_strides;
  } cases[] = {
      {{}, {}, {}},
      {{4, 0}, {1, 1}, {0, 1}},
      {{40001}, {-1}, {1}},
      {{20011}, {0}, {1}},
      {{301, 131}, {0, 1}, {131, 1}},
      {{301, 131}, {1, 0}, {131, 1}},
      {{5, 7}, {0, 0}, {14, 2}},
      {{9, 2}, {-5, 1}, {2, 1}},
      {{5, 3, 7}, {21, 7, 1}, {50, 7, 1}},
      {{3, 1, 4, 5}, {-200, 9, 30, -2}, {20, 20, 5, 1}},
  };
  constexpr int64_t kReach = 41000;  // No offset above is as large.
  ThreadPool pool(3);
  for (const int64_t size : kElementSizes) {
    const auto input = RandomArray<uint8_t>(2 * kReach * size, 0, 256);
    const uint8_t* middle = input.data() + kReach * size;
    for (const auto& [shape, source_strides, target_strides] : cases) {
      std::vector<uint8_t> expected(kReach * size), output(kReach * size);
      PlainCopy(shape, middle, source_strides, expected.data(), target_strides,
                size);
      StridedCopy(shape, source_strides, target_strides, size)
          .Run(middle, output.data(), pool);
      ASSERT_EQ(output, expected) << StrCat(shape, ", ", size, " bytes");
    }
  }
}

}  // namespace
}  // namespace tenon::cpu
