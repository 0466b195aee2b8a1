#include "ops/cpu/attention/attention.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "ops/cpu/attention/rotate.h"
#include "ops/cpu/convert/convert.h"
#include "ops/cpu/elementwise/test_arrays.h"
#include "ops/cpu/every_cpu.h"
#include "runtime/device.h"

namespace tenon::cpu {
namespace {

using AttentionTest = OnEveryCpu;
INSTANTIATE_TEST_SUITE_P(, AttentionTest, EveryCpu(), CpuName);

constexpr int64_t kBatch = 2;
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kLowest = std::numeric_limits<float>::lowest();

enum class Mask : uint8_t { kNone, kBias, kFlags, kOneBiasForAllKeys };

struct Problem {
  int64_t heads, kv_heads, queries, keys, size, value_size;
  KeyWindow window = {};
  Mask mask = Mask::kNone;
  // The mask hides the keys outside this window, and the first `padding`. A
  // bias does so with `hiding`, and is `spread` about zero for other keys.
  KeyWindow shown = {};
  int64_t padding = 0;
  double hiding = -kInfinity;
  double spread = 2;
  ZeroRows zero_rows = ZeroRows::kFullyMasked;
  double softcap = 0;
  bool has_sinks = false;
  // The second sample lacks so many of its last keys.
  int64_t missing = 0;
  bool kv_heads_side_by_side = false;
  // If not zero, an element of the first head's last key or value.
  double last_key = 0;
  double last_value = 0;
};

constexpr KeyWindow kCausal = {.right = 0};

const Problem kProblems[] = {
    // A few rows: each count in a tile, heads that end within a vector, and
    // several chunks of keys.
    {1, 1, 1, 1, 1, 1},
    {4, 2, 1, 77, 16, 16},
    {9, 3, 1, 513, 64, 64},
    {4, 1, 1, 1030, 80, 96, {.offset = 1029, .left = 700, .right = 0}},
    {7, 1, 1, 258, 128, 72},
    {8, 1, 1, 767, 16, 16, {}, Mask::kFlags},
    {4, 1, 2, 300, 256, 256, {.offset = 298, .right = 0}},
    {3, 3, 2, 1100, 5, 70, {}, Mask::kBias},
    {5, 1, 1, 900, 8, 8, {}, Mask::kFlags, {}, /*padding=*/600},
    {.heads = 2,
     .kv_heads = 1,
     .queries = 1,
     .keys = 700,
     .size = 20,
     .value_size = 20,
     .softcap = 1.5,
     .has_sinks = true,
     .missing = 600,
     .kv_heads_side_by_side = true},
    // A lone block of many rows, whose chunks the threads share.
    {16, 1, 1, 1300, 32, 32},
    {3, 1, 7, 600, 17, 9, {.offset = 593, .right = 0}, Mask::kBias},
    // Several blocks.
    {6, 2, 19, 19, 33, 7, kCausal},
    {9, 3, 70, 70, 64, 64, kCausal},
    {1,
     1,
     101,
     600,
     8,
     65,
     {.offset = 499, .left = 530, .right = 0},
     Mask::kBias},
    {1, 1, 67, 4200, 4, 4},
    {2, 1, 40, 30, 6, 6, {}, Mask::kOneBiasForAllKeys},
    {2, 2, 12, 5, 4, 4, {.offset = -7, .right = 0}},
    {.heads = 2,
     .kv_heads = 1,
     .queries = 70,
     .keys = 150,
     .size = 64,
     .value_size = 64,
     .window = {.offset = 80, .left = 9, .right = 2},
     .softcap = 1.5,
     .has_sinks = true},
    // Keys and values that are copied, since they crowd the cache.
    {.heads = 32,
     .kv_heads = 32,
     .queries = 65,
     .keys = 140,
     .size = 16,
     .value_size = 16,
     .missing = 9,
     .kv_heads_side_by_side = true},
};

// What a problem reads, as doubles that each stored type holds exactly.
struct Data {
  explicit Data(const Problem& p)
      : shape{Layout(p.heads, p.queries, p.size, true),
              Layout(p.kv_heads, p.keys, p.size, p.kv_heads_side_by_side),
              Layout(p.kv_heads, p.keys, p.value_size, p.kv_heads_side_by_side),
              Layout(p.heads, p.queries, p.value_size, true)},
        q(Random(kBatch * shape.q.per_sample, 2, 1)),
        k(Random(kBatch * shape.k.per_sample, 2, 2)),
        v(Random(kBatch * shape.v.per_sample, 2, 3)),
        bias(Random(p.queries * p.keys, p.spread, 4)),
        sinks(Random(p.heads, 2, 5)),
        key_counts{p.keys, p.keys - p.missing} {
    for (int64_t i = 0; i < p.queries * p.keys; ++i) {
      const int64_t key = i % p.keys;
      if (key < p.padding || !Sees(p.shown, i / p.keys, key))
        bias[i] = p.hiding;
    }
    if (p.last_key != 0) k[shape.k.Offset(0, 0, p.keys - 1)] = p.last_key;
    if (p.last_value != 0) v[shape.v.Offset(0, 0, p.keys - 1)] = p.last_value;
  }

  static HeadLayout Layout(int64_t heads, int64_t length, int64_t size,
                           bool side_by_side) {
    return side_by_side ? HeadLayout::Of({kBatch, length, heads * size}, heads)
                        : HeadLayout::Of({kBatch, heads, length, size});
  }

  static std::vector<double> Random(int64_t count, double most, uint64_t seed) {
    std::vector<double> values = RandomArray<double>(count, -most, most, seed);
    for (double& value : values) value = std::round(value * 64) / 64;
    return values;
  }

  static bool Sees(const KeyWindow& window, int64_t query, int64_t key) {
    const int64_t ahead = key - query - window.offset;
    return ahead <= window.right && -ahead <= window.left;
  }

  AttentionShape shape;
  std::vector<double> q, k, v, bias, sinks;
  std::vector<int64_t> key_counts;
};

// Not a power of two, so that a score is rounded.
constexpr float kScale = 0.15F;

struct PlainRow {
  PlainRow(const Problem& p, const Data& data, int64_t sample, int64_t head,
           int64_t query)
      : y(p.value_size) {
    const int64_t kv_head = head / (p.heads / p.kv_heads);
    const auto is_read = [&](int64_t key) {
      return Data::Sees(p.window, query, key) && key < data.key_counts[sample];
    };
    for (int64_t key = 0; key < p.keys; ++key) {
      double score = 0;
      for (int64_t i = 0; i < p.size; ++i) {
        score += kScale * data.q[data.shape.q.Offset(sample, head, query) + i] *
                 data.k[data.shape.k.Offset(sample, kv_head, key) + i];
      }
      scores[0].push_back(score);
      if (p.softcap != 0) score = p.softcap * std::tanh(score / p.softcap);
      scores[1].push_back(score);
      scores[2].push_back(is_read(key) ? Masked(p, data, query, key, score)
                                       : -kInfinity);
    }
    if (!Normalize(p, p.has_sinks ? data.sinks[head] : -kInfinity)) return;
    for (int64_t key = 0; key < p.keys; ++key) {
      const double weight =
          p.zero_rows == ZeroRows::kAllNan && std::isnan(scores[3][key])
              ? 0
              : scores[3][key];
      for (int64_t i = 0; is_read(key) && i < p.value_size; ++i)
        y[i] += weight * data.v[data.shape.v.Offset(sample, kv_head, key) + i];
    }
  }

  static double Masked(const Problem& p, const Data& data, int64_t query,
                       int64_t key, double score) {
    const double bias =
        data.bias[query * p.keys +
                  (p.mask == Mask::kOneBiasForAllKeys ? 0 : key)];
    if (p.mask == Mask::kNone) return score;
    if (p.mask == Mask::kFlags) return bias == p.hiding ? -kInfinity : score;
    const bool hides =
        bias == -kInfinity && p.zero_rows == ZeroRows::kFullyMasked;
    return hides ? -kInfinity : score + bias;
  }

  // False for a fully masked row that gives zeros.
  bool Normalize(const Problem& p, double sink) {
    scores[3].resize(p.keys);
    if (p.zero_rows == ZeroRows::kFullyMasked &&
        std::ranges::count(scores[2], -kInfinity) == p.keys)
      return false;
    const double top = std::ranges::max(scores[2]);
    double sum = std::exp(sink - top);
    for (const double score : scores[2]) sum += std::exp(score - top);
    for (int64_t key = 0; key < p.keys; ++key)
      scores[3][key] = std::exp(scores[2][key] - top) / sum;
    return true;
  }

  std::array<std::vector<double>, 4> scores;  // By stage.
  std::vector<double> y;
};

// How the keys and values are stored, and which scores are asked for.
struct Options {
  std::optional<ElementType> narrow;
  std::optional<ScoreStage> stage;
};

template <typename T>
struct Outputs {
  std::vector<T> y, scores;
};

template <typename T>
Outputs<T> Attend(const Problem& p, const Data& data, Options options,
                  int threads) {
  const auto as = [](ElementType type, const std::vector<double>& values) {
    Buffer buffer = *Host().Allocate(values.size() * SizeOf(type));
    Convert(ElementType::kFloat64, values.data(), type, buffer.get(),
            std::ssize(values));
    return buffer;
  };
  const ElementType stored = options.narrow.value_or(kElementTypeOf<T>);
  const Buffer k = as(stored, data.k), v = as(stored, data.v);
  const std::vector<T> q(data.q.begin(), data.q.end()),
      bias(data.bias.begin(), data.bias.end()),
      sinks(data.sinks.begin(), data.sinks.end());
  const auto flags = std::make_unique<bool[]>(bias.size());
  for (size_t i = 0; i < bias.size(); ++i) flags[i] = data.bias[i] != p.hiding;
  Outputs<T> out = {
      std::vector<T>(kBatch * data.shape.y.per_sample, 7),
      std::vector<T>(options.stage ? kBatch * p.heads * bias.size() : 0, 7)};
  const bool has_bias = p.mask != Mask::kNone && p.mask != Mask::kFlags;
  AttentionOperands<T> operands = {
      .q = q.data(),
      .k = k.get(),
      .v = v.get(),
      .y = out.y.data(),
      .scale = kScale,
      .softcap = static_cast<T>(p.softcap),
      .mask = {.allowed = p.mask == Mask::kFlags ? flags.get() : nullptr,
               .bias = has_bias ? bias.data() : nullptr,
               .strides = {.per_token = p.keys},
               .row_length = p.mask == Mask::kOneBiasForAllKeys ? 1 : p.keys,
               .window = p.window,
               .key_counts = data.key_counts.data()},
      .sinks = p.has_sinks ? sinks.data() : nullptr,
      .zero_rows = p.zero_rows,
      .scores = options.stage ? out.scores.data() : nullptr,
      .stage = options.stage.value_or(ScoreStage::kScaled)};
  if constexpr (std::is_same_v<T, float>) {
    if (stored == ElementType::kFloat16)
      operands.kv_format = &Float16KvFormat();
    if (stored == ElementType::kBFloat16)
      operands.kv_format = &BFloat16KvFormat();
  }
  ThreadPool pool(threads);
  ScratchLayout layout;
  const auto plan = *AttentionPlan<T>::Create(data.shape, threads, layout);
  const Buffer scratch = *Host().Allocate(layout.bytes());
  // As floats these are NaN, so that nothing can rely on what was there.
  std::memset(scratch.get(), 0xFF, layout.bytes());
  plan.Run(operands, scratch.get(), pool);
  return out;
}

template <typename T>
testing::AssertionResult Near(const T* actual,
                              const std::vector<double>& expected) {
  const double tolerance = std::is_same_v<T, float> ? 1e-5 : 1e-12;
  for (size_t i = 0; i < expected.size(); ++i) {
    if (actual[i] == expected[i] ||
        std::abs(actual[i] - expected[i]) <= tolerance ||
        (std::isnan(actual[i]) && std::isnan(expected[i])))
      continue;
    return testing::AssertionFailure()
           << "element " << i << " is " << actual[i] << ", not " << expected[i];
  }
  return testing::AssertionSuccess();
}

template <typename T>
void Check(const Problem& p, Options options = {}) {
  const Data data(p);
  const Outputs<T> out = Attend<T>(p, data, options, 1);
  for (const int threads : {4, 5}) {
    const std::vector<T> y = Attend<T>(p, data, options, threads).y;
    EXPECT_EQ(std::memcmp(y.data(), out.y.data(), y.size() * sizeof(T)), 0)
        << threads << " threads";
  }
  for (int64_t row = 0; row < kBatch * p.heads * p.queries; ++row) {
    const int64_t sample = row / p.queries / p.heads,
                  head = row / p.queries % p.heads, query = row % p.queries;
    const PlainRow plain(p, data, sample, head, query);
    ASSERT_TRUE(Near(&out.y[data.shape.y.Offset(sample, head, query)], plain.y))
        << "row " << row;
    if (!options.stage) continue;
    ASSERT_TRUE(Near(&out.scores[row * p.keys],
                     plain.scores[static_cast<int>(*options.stage)]))
        << "scores of row " << row;
  }
}

TEST_P(AttentionTest, MatchesPlainLoop) {
  for (const Problem& problem : kProblems) {
    SCOPED_TRACE(&problem - kProblems);
    Check<float>(problem);
    Check<double>(problem);
  }
}

TEST_P(AttentionTest, ReadsKeysAndValuesOf16Bits) {
  for (Problem problem : kProblems) {
    for (const auto type : {ElementType::kFloat16, ElementType::kBFloat16}) {
      SCOPED_TRACE(testing::Message() << problem.keys << " keys");
      // Every row of these sees the last value.
      if (problem.window.right > 0 && problem.mask == Mask::kNone &&
          problem.window.left > problem.keys)
        problem.last_value = type == ElementType::kFloat16 ? kInfinity : kNan;
      Check<float>(problem, {.narrow = type});
    }
  }
}

TEST_P(AttentionTest, ReportsScoresAtEachStage) {
  Problem problem = {
      4,          2, 1, 600, 8, 8, {.offset = 580, .left = 300, .right = 0},
      Mask::kBias};
  problem.softcap = 2;
  problem.missing = 310;
  for (const int64_t queries : {1, 11}) {
    for (int stage = 0; stage < 4; ++stage) {
      SCOPED_TRACE(testing::Message()
                   << queries << " queries, stage " << stage);
      problem.queries = queries;
      Check<float>(problem, {.stage = static_cast<ScoreStage>(stage)});
    }
  }
}

// Masks that let blocks skip keys: causal, sliding, and with padding on the
// left that hides every key from the first rows.
std::vector<Problem> ExplicitlyMasked() {
  std::vector<Problem> problems;
  for (const auto& [shown, padding] :
       {std::pair{kCausal, 0}, {{.left = 20, .right = 0}, 0}, {kCausal, 90}}) {
    for (const auto& [mask, hiding] : {std::pair{Mask::kFlags, -kInfinity},
                                       {Mask::kBias, -kInfinity},
                                       {Mask::kBias, kLowest}}) {
      for (const ZeroRows rows :
           {ZeroRows::kNone, ZeroRows::kFullyMasked, ZeroRows::kAllNan}) {
        problems.push_back({2,
                            1,
                            140,
                            140,
                            4,
                            4,
                            {},
                            mask,
                            shown,
                            padding,
                            hiding,
                            /*spread=*/padding == 0 ? 0.0 : 2.0,
                            rows});
      }
    }
  }
  return problems;
}

TEST_P(AttentionTest, ExplicitMasksKeepFullyMaskedRowsAndNans) {
  int number = 0;
  for (Problem problem : ExplicitlyMasked()) {
    for (const auto& [key, value] :
         {std::pair{0.0, 0.0}, {kNan, 0.0}, {kInfinity, 0.0}, {0.0, kNan}}) {
      SCOPED_TRACE(number++);
      problem.last_key = key;
      problem.last_value = value;
      Check<float>(problem);
    }
  }
}

TEST_P(AttentionTest, LargeScoreGetsThroughFiniteMask) {
  Problem problem = {1, 1, 140, 140, 4, 4, {}, Mask::kBias, kCausal};
  problem.hiding = -10000;
  Check<float>(problem);
  problem.last_key = 0x1p40;
  Check<float>(problem);
}

TEST(AttentionPlanTest, ScratchOfPromptDoesNotGrowWithItsLength) {
  const auto bytes = [](int64_t tokens) {
    const auto q = HeadLayout::Of({1, 9, tokens, 64});
    const auto k = HeadLayout::Of({1, 3, tokens, 64});
    ScratchLayout layout;
    EXPECT_TRUE(AttentionPlan<float>::Create({q, k, k, q}, 2, layout).ok());
    return layout.bytes();
  };
  EXPECT_EQ(bytes(100000), bytes(100));
}

TEST(RotationTest, TurnsPairsAndCopiesTheRest) {
  // A quarter turn, and a half turn.
  const float cosines[] = {0, -1}, sines[] = {1, 0}, x[] = {1, 2, 3, 4, 5};
  std::vector<float> y(5);
  Rotation<float>{cosines, sines, 2, /*interleaved=*/true}.Apply(x, 5,
                                                                 y.data());
  EXPECT_EQ(y, (std::vector<float>{-2, 1, -3, -4, 5}));
  Rotation<float>{cosines, sines, 2, /*interleaved=*/false}.Apply(x, 5,
                                                                  y.data());
  EXPECT_EQ(y, (std::vector<float>{-3, -2, 1, -4, 5}));
}

}  // namespace
}  // namespace tenon::cpu
