#include "ops/cpu/attention/masked_keys.h"

#include <cstdint>
#include <limits>
#include <vector>

#include "gtest/gtest.h"
#include "ops/cpu/every_cpu.h"

namespace tenon::cpu {
namespace {

using MaskedKeysTest = OnEveryCpu;
INSTANTIATE_TEST_SUITE_P(, MaskedKeysTest, EveryCpu(), CpuName);

constexpr int64_t kKeys = 1000, kRows = 20;
constexpr float kLowest = std::numeric_limits<float>::lowest();

struct Case {
  // Row i has a bias of zero for the keys in [begin + i, end + i).
  KeyRange shown;
  float hiding;
  float score_bound;
  KeyRange expected;
};

const Case kCases[] = {
    {{-kRows, 300}, kHidden<float>, 1e30F, {0, 319}},
    {{400, 500}, kLowest, 1e30F, {400, 519}},
    {{700, kKeys}, -10000, 4000, {700, kKeys}},
    // A score may make up for the bias.
    {{400, 500}, -10000, 5000, {0, kKeys}},
    // In the first row, all keys weigh the same.
    {{-kRows, 0}, kLowest, 1, {0, kKeys}},
};

TEST_P(MaskedKeysTest, KeepsWhatMayHaveWeightAndLittleElse) {
  for (const Case& test : kCases) {
    SCOPED_TRACE(&test - kCases);
    std::vector<float> bias(kRows * kKeys);
    QueryBlock<float> block = {.bias = bias.data(), .rows = kRows};
    for (int64_t row = 0; row < kRows; ++row) {
      block.visible[row] = {0, kKeys};
      block.mask_offsets[row] = row * kKeys;
      for (int64_t key = 0; key < kKeys; ++key)
        bias[row * kKeys + key] =
            test.shown.Contains(key - row) ? 0 : test.hiding;
    }
    const KeyRange kept = UnmaskedKeys(block, test.score_bound);
    EXPECT_LE(kept.begin, test.expected.begin);
    EXPECT_GE(kept.end, test.expected.end);
    EXPECT_LE(kept.size(), test.expected.size() + 8);
  }
}

}  // namespace
}  // namespace tenon::cpu
